"""Outcomes for a person, as JSON, and as JUnit XML."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tidemark._errors import Exit
from tidemark._scenarios.playing import Outcome, Problem
from tidemark._terminal import count, print_json, printable, say


def collected(coming: Iterable[Outcome], is_quiet: bool) -> list[Outcome]:
    """Prints each as it comes."""
    outcomes = []
    for outcome in coming:
        outcomes.append(outcome)
        if not is_quiet:
            _print_outcome(outcome)
    return outcomes


def conclude(outcomes: list[Outcome], noun: str, as_json: bool, junit: Path | None, **figures: int) -> Exit:
    """Any `figures` follow the totals."""
    print_json(_as_json(outcomes, noun) | figures) if as_json else _print_totals(outcomes, noun, figures)
    if junit:
        _write_junit(outcomes, junit)
    return Exit.FAILED if any(outcome.problems for outcome in outcomes) else Exit.DONE


def _print_outcome(outcome: Outcome) -> None:
    scenario = outcome.scenario
    note = f" ({outcome.note})" if outcome.note else ""
    say(
        f"{outcome.status.upper():5} {scenario.model.parts[-1]}: {scenario.name}{note}",
        "red" if outcome.problems else "yellow" if outcome.status == "refused" else "",
    )
    for line in explanation(outcome):
        say(f"      {line}".rstrip())


def _print_totals(outcomes: list[Outcome], noun: str, figures: dict[str, int]) -> None:
    totals, more = _totals(outcomes), "".join(f", {number:,} {name}" for name, number in figures.items())
    say(
        f"{count(len(outcomes), noun)}: {totals['passed']:,} passed, {totals['failed']:,} failed, "
        f"{count(totals['errors'], 'error')}{more}",
        "red" if any(outcome.problems for outcome in outcomes) else "green",
    )


def _as_json(outcomes: list[Outcome], noun: str) -> dict[str, Any]:
    scenarios = [
        {
            "name": outcome.scenario.name,
            "model": outcome.scenario.model.parts[-1],
            "file": str(outcome.scenario.place.file),
            "line": outcome.scenario.place.line,
            "status": outcome.status,
            "seconds": round(outcome.seconds, 3),
            "note": outcome.note,
            "reproduction": outcome.reproduction,
            "problems": [
                {"line": each.place.line, "run": each.run, "message": each.title, "details": each.lines}
                for each in outcome.problems
            ],
        }
        for outcome in outcomes
    ]
    return {"ok": not any(outcome.problems for outcome in outcomes), **_totals(outcomes), f"{noun}s": scenarios}


def _write_junit(outcomes: list[Outcome], path: Path) -> None:
    """A suite for each file."""

    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {name: _xml(value) for name, value in attributes.items()})

    def figures(some: list[Outcome]) -> dict[str, str]:
        totals, seconds = _totals(some), sum(outcome.seconds for outcome in some)
        counts = {"tests": len(some), "failures": totals["failed"], "errors": totals["errors"]}
        return {name: str(number) for name, number in counts.items()} | {"time": f"{seconds:.3f}"}

    root = ElementTree.Element("testsuites", figures(outcomes), name="tidemark")
    for file, grouped in groupby(outcomes, key=lambda outcome: outcome.scenario.place.file):
        some = list(grouped)
        suite = add(root, "testsuite", name=file, **figures(some))
        for outcome in some:
            scenario = outcome.scenario
            named = {"name": scenario.name, "classname": scenario.model.parts[-1], "time": f"{outcome.seconds:.3f}"}
            case = add(suite, "testcase", file=file, line=scenario.place.line, **named)
            if outcome.problems:
                tag = "failure" if outcome.status == "fail" else "error"
                add(case, tag, message=_heading(outcome.problems[0])).text = _xml("\n".join(explanation(outcome)))
            elif outcome.status == "refused":
                add(case, "skipped", message=outcome.note)
    ElementTree.indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _totals(outcomes: list[Outcome]) -> dict[str, int]:
    statuses = Counter(outcome.status for outcome in outcomes)
    return {"passed": statuses["pass"], "failed": statuses["fail"], "errors": statuses["error"]}


def _heading(problem: Problem) -> str:
    where = [str(problem.place)] * bool(problem.place.line) + [f"run {problem.run}"] * bool(problem.run)
    return ": ".join([*where, problem.title])


def explanation(outcome: Outcome) -> list[str]:
    lines = [line for each in outcome.problems for line in (_heading(each), *(f"  {line}" for line in each.lines))]
    return lines + (["", *outcome.reproduction.splitlines()] if outcome.reproduction else [])


def _xml(value: object) -> str:
    """XML has no place for control codes, surrogates and non-characters."""
    text = printable(value).encode(errors="backslashreplace").decode()
    return text.replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
