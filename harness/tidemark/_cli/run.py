from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import click
from rich.text import Text

from tidemark._cli._options import defer_option, json_option, with_project
from tidemark._cli.reconcile import print_reconciliation
from tidemark._dbt import EventHandler, Project, Report
from tidemark._errors import Exit, TidemarkError
from tidemark._running.resident import rounds
from tidemark._running.round import Round, run_round
from tidemark._status.checkpoints import in_words, needs_a_person
from tidemark._terminal import console, count, position, print_json, printable, say, warn

Alerter = Callable[[Project, list[Report]], None]

_RESULT_EVENTS = {"LogModelResult", "LogSeedResult", "LogSnapshotResult", "LogTestResult"}


@click.command()
@click.option("--reconcile", is_flag=True, help="Afterwards, reconcile each stream with its source.")
@click.option("--full-refresh", is_flag=True, help="As in dbt.")
@defer_option
@click.option("--favor-state", is_flag=True, help="As in dbt.")
@click.option("--threads", type=click.IntRange(min=1), help="As in dbt.")
@click.option(
    "--every",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Keep running, and build again this often until SIGTERM or Ctrl-C.",
)
@click.option(
    "--alert-to",
    metavar="URL",
    envvar="TIDEMARK_ALERT_TO",
    show_envvar=True,
    help="Post one alert for each incident to this webhook.",
)
@json_option
@with_project
def run(
    project: Project, reconcile: bool, full_refresh: bool, every: float | None, alert_to: str | None, as_json: bool
) -> None:
    """Run `dbt build`, say what each stream did, and store a receipt in the warehouse.

    \b
    Examples:
      tidemark run --reconcile
      tidemark run --select readings+ --every 30
    """
    if every is not None and full_refresh:
        raise click.UsageError("--full-refresh would rebuild in every round. Run it once, without --every.")
    alert = _alerter(alert_to)
    if every is not None:
        _run_resident(project, every, reconcile, alert, as_json)
        return

    with _progress() as on_event:
        done = run_round(project, on_event, full_refresh=full_refresh, reconcile=reconcile)
    _print_round(done, done.streams, done.failures(), as_json)
    alert(project, done.streams)
    raise SystemExit(done.exit_code())


def _alerter(url: str | None) -> Alerter:
    if not url:
        return lambda _project, _streams: None
    from tidemark._deliver.alerts import alert_webhook, send_alerts

    return partial(send_alerts, click.get_current_context().with_resource(alert_webhook(url)))


def _run_resident(first: Project, seconds: float, reconcile: bool, alert: Alerter, as_json: bool) -> None:
    """Reports only what is new since the round before, and goes on through holds and failures."""
    batches: dict[str, int | None] = {}
    failures: list[Report] = []
    last_trouble: object = None
    warned: set[str] = set()
    for project in rounds(first, seconds):
        warnings: list[str] = []
        try:
            with _progress(warnings) as on_event:
                done = run_round(project, on_event, reconcile=reconcile, resident=True)
            alert(project, done.streams)
        except TidemarkError as error:
            if str(error) != last_trouble:
                say(f"tidemark: {error}", "red", stderr=True)
            last_trouble = str(error)
            continue

        for warning in sorted(set(warnings) - warned):
            warn(warning)
        news = [stream for stream in done.streams if batches.get(stream["name"], -1) != stream["batch"]]
        trouble = done.failures(), [report["name"] for report in done.reconciliations if not report["ok"]]
        if news or trouble != last_trouble:
            _print_round(done, news, [node for node in done.failures() if node not in failures], as_json, one_line=True)
        batches = {stream["name"]: stream["batch"] for stream in done.streams}
        failures, last_trouble, warned = done.failures(), trouble, set(warnings)


@contextmanager
def _progress(warnings: list[str] | None = None) -> Iterator[EventHandler]:
    """Shows dbt's progress on standard error. With `warnings`, it collects those and shows nothing."""
    with console(stderr=True).status("Starting dbt") as status:

        def on_event(event: Any) -> None:
            message = event.info.msg.removeprefix("[WARNING]: ").removeprefix("tidemark: ")
            if event.info.name == "JinjaLogWarning" and warnings is not None:
                warnings.append(message)
            elif event.info.name == "JinjaLogWarning":
                warn(message)
            elif event.info.name == "LogStartLine":
                status.update(Text(printable(f"{event.data.index} of {event.data.total}: {event.data.description}")))
            elif warnings is None and (event.info.name in _RESULT_EVENTS or event.info.name == "JinjaLogInfo"):
                say(message, "dim", stderr=True)

        yield on_event


def _print_round(
    done: Round, streams: list[Report], failures: list[Report], as_json: bool, one_line: bool = False
) -> None:
    if as_json:
        parts = {"streams": done.streams, "nodes": done.nodes, "reconciliations": done.reconciliations}
        print_json({"run_id": done.run_id, "ok": done.exit_code() == Exit.DONE} | parts, one_line)
        return

    if not done.nodes and done.is_selection:
        say("Nothing is selected, so nothing was built.")
    elif not done.nodes:
        say("The project has nothing to build. `tidemark init --from TABLE` writes a first stream.")
    for node in failures:
        subject = f"{node['kind']} {node['name']}: "
        say(f"FAILED {subject}{(node['message'] or '').removeprefix(subject)}", "red")
    for report in done.reconciliations:
        print_reconciliation(report)
    if tests := [node["status"] for node in done.nodes if node["kind"] == "test"]:
        say(f"{tests.count('pass'):,} of {count(len(tests), 'test')} passed")
    for stream in streams:
        if stream["result"] != "success":
            place = "unknown" if stream["state"] == "error" else position(stream["cursor"]) or "not set"
            hold = f", and still held as {stream['reason']}" if stream["reason"] else ""
            say(f"{stream['name']}: {stream['result'].upper()}, checkpoint {place}{hold}", "red")
        elif stream["error"]:
            say(f"{stream['name']}: ERROR: {stream['error']}", "red")
        elif needs_a_person(stream) and not stream["reason"]:
            say(f"{stream['name']}: {stream['message']}", "yellow")
            say(in_words(stream), "yellow")
        elif needs_a_person(stream):
            say(f"{stream['name']}: {stream['message']}. Decide with `tidemark show {stream['name']}`.", "yellow")
        else:
            say(f"{stream['name']}: {stream['message']}" + (" (acknowledged)" if stream["acknowledged"] else ""))
