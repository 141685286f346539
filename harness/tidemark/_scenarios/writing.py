"""Writes a scenario's given and expected rows as YAML that reads back as the same."""

from typing import Any

import yaml

from tidemark._scenarios.reading import RANGE
from tidemark._scenarios.scenario import Bare, Rows, Run, Scenario


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        if isinstance(text, Bare):
            return self.represent_scalar(self.resolve(yaml.ScalarNode, text, (True, False)), str(text))  # type: ignore[no-untyped-call]
        is_plain = text.isprintable() and not RANGE.fullmatch(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_multi_representer(str, _Dumper.represent_text)
_Dumper.add_representer(str, _Dumper.represent_text)


def as_yaml(scenario: Scenario) -> str:
    model = scenario.model
    is_bare = len(model.parts) == 1 and not model.version
    fields = {"name": scenario.name, "model": model.parts[0] if is_bare else str(model)}
    document = {"scenarios": [fields | {"runs": list(map(_run, scenario.runs))}]}
    return yaml.dump(document, Dumper=_Dumper, default_flow_style=None, sort_keys=False, allow_unicode=True, width=9999)


def _run(run: Run) -> dict[str, Any]:
    given = {
        str(name): [{column: value for column, value in row.items() if value is not None} or row for row in rows.rows]
        for name, rows in run.given.items()
    }
    expect = {each.field: each.value.rows for each in run.expect if isinstance(each.value, Rows)}
    return {"given": given} | ({"expect": expect} if expect else {})
