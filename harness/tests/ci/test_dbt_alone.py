"""Seeing a hold, and testing a reader, without the command."""

import re
import shlex

from support.scenarios import build, run, scenario
from support.sources import Extracts, Log


def printed(project, command):
    lines = []

    def on_event(event):
        if event.info.name in ("JinjaLogInfo", "RunningOperationCaughtError"):
            lines.append(event.info.msg)

    project.parsed().invoke([*shlex.split(command)[1:], "--no-write-json"], on_event)
    return "\n".join(lines)


@scenario
def test_the_warning_of_a_hold_leads_to_a_decision(project, name):
    copies = Extracts(project, name)
    copies.add({"1-100": "A"})
    copies.add({"1-20": "B\x1b[2J"})
    (warning,) = (yield run(copies)).warnings

    status = printed(project, "dbt run-operation tidemark.status")
    assert f"{name}: held, checkpoint 1, 100 live rows, 20 held" in status
    shown = printed(project, re.search(r"`(dbt run-operation .*?)`", warning)[1])
    assert "HELD truncated: 20 keys against 100 live rows" in shown
    assert "It would make 0 inserts, 20 updates, 80 deletes" in shown
    assert "value=B?[2J" in shown

    printed(project, re.search(r"^dbt .*decision: accept.*", shown, re.MULTILINE)[0])
    assert copies.count() == 20
    assert "by WHO: WHY" in printed(project, f"dbt run-operation tidemark.show --args '{{stream: {name}}}'")


@scenario
def test_fixtures_need_not_say_that_they_are_live(project, name):
    log = Log(project, name)
    fixtures = {
        "rows": {"rows": [{"id": "A"}]},
        "sql": {"format": "sql", "rows": "select 'A' as id"},
    }
    tests = []
    for macro in ("active", "live"):
        project.write(f"models/{name}_{macro}.sql", f"select id from {{{{ tidemark.{macro}(ref('{name}')) }}}} as kept")
        tests += [
            {
                "name": f"{name}_{macro}_from_{kind}",
                "model": f"{name}_{macro}",
                "given": [{"input": f"ref('{name}')"} | fixture],
                "expect": {"rows": [{"id": "A"}]},
            }
            for kind, fixture in fixtures.items()
        ]
    project.write(f"models/{name}.yml", {"unit_tests": tests})
    built = yield build(log)
    assert [built.status(test["name"]) for test in tests] == ["pass"] * 4
