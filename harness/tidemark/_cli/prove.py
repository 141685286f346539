import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project, Report
from tidemark._errors import Exit
from tidemark._terminal import print_json, say


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the file is out of date.")
@json_option
@with_project
def prove(project: Project, check: bool, as_json: bool) -> None:
    """Prove which rows of each derived model a change can reach, so that a run recomputes only those.

    The proofs go to macros/tidemark_proofs.sql. Commit that file. The command also reviews each log's query.

    \b
    Examples:
      tidemark prove
      tidemark prove --check --target ci
    """
    from tidemark._prove.project import prove_project

    outcome = prove_project(project, writes=not check)
    is_current = not (outcome.outdated or outcome.is_damaged)
    has_faults = any(model["error"] for model in outcome.models) or any(log["problems"] for log in outcome.logs)
    ok = not has_faults and (is_current or not check)
    if as_json:
        print_json({"ok": ok, "models": outcome.models, "logs": outcome.logs, "outdated": outcome.outdated})
    else:
        _print(outcome.models, outcome.logs)
    if check and not is_current:
        cause = f"is out of date for {', '.join(outcome.outdated)}" if outcome.outdated else "is damaged"
        say(f"{outcome.path} {cause}. Run `tidemark prove`, and commit it.", "red", stderr=True)
    elif not is_current:
        say(f"Wrote {outcome.path}. Commit it.", "bold", stderr=True)
    raise SystemExit(Exit.DONE if ok else Exit.FAILED)


def _print(models: list[Report], logs: list[Report]) -> None:
    lines = [(model["name"], _verdict(model), "red" if model["error"] else "") for model in models]
    for log in logs:
        lines += [(log["name"], problem, "red") for problem in log["problems"]]
        lines += [(log["name"], f"note: {note}", "yellow") for note in log["notes"]]
    width = max((len(name) for name, _, _ in lines), default=0)
    for name, text, style in lines:
        say(f"{name:{width}}   {text}", style)
    if not models:
        say("No selected model calls follow or in_changed_groups.")


def _verdict(model: Report) -> str:
    if model["reason"]:
        return f"not proved, since {model['reason']}" + (f": {model['error']}" if model["error"] else "")
    verdicts = [
        f"{each['name']} by {', '.join(each['on'])}" if each["on"] else f"{each['name']}: whole, since {each['reason']}"
        for each in model["inputs"]
    ]
    return "; ".join(verdicts) or "reads no table"
