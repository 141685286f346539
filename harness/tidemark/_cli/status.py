import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project, Report
from tidemark._status.checkpoints import exit_code_of, in_words
from tidemark._status.prometheus import exposition
from tidemark._status.streams import failed_loads, failure_line, stream_statuses
from tidemark._terminal import count, duration, position, print_json, print_table, say, warn


@click.command()
@json_option
@click.option("--prometheus", is_flag=True, help="Print Prometheus text. Any state is then a metric, and exits 0.")
@with_project
def status(project: Project, as_json: bool, prometheus: bool) -> None:
    """Show each stream's state and lag, and failed loads. Exits 1 on a failure, and 3 if a person is needed.

    \b
    Example:
      tidemark status --select tag:hourly --json
    """
    if as_json and prometheus:
        raise click.UsageError("Give either --json or --prometheus.")
    streams = stream_statuses(project)
    failures = failed_loads(project, streams)
    if prometheus:
        for stream in streams:
            if stream["error"]:
                warn(stream["error"])
        click.echo(exposition(streams, failures), nl=False)
        return
    if as_json:
        print_json({"streams": streams, "failed_loads": failures})
    elif streams:
        print_status(streams)
    else:
        say("No stream is selected. A stream is a model with materialized='incremental_versioned'.")
    if not as_json:
        for failure in failures:
            say(failure_line(failure), "red")
    raise SystemExit(exit_code_of(streams))


def print_status(streams: list[Report]) -> None:
    headers = ["stream", "state", "checkpoint", "moved", "batch", "live", "held", "lag", "quarantined"]
    figures = ["batch", "live_rows", "held_rows", "lag_rows", "quarantined_rows"]
    print_table(
        headers,
        (
            [stream["name"], stream["state"], position(stream["cursor"]), _moved(stream), *map(stream.get, figures)]
            for stream in streams
        ),
    )
    for stream in streams:
        name = stream["name"]
        if stream["error"]:
            say(f"{name} is in error: {stream['error'].removeprefix(f'model {name}: ')}", "red")
        if stream["reason"] or (stream["explanation"] and not stream["error"]):
            say(in_words(stream), "red" if stream["state"] == "failing" else "yellow")
        if stream["audit_is_off"]:
            say(f"{name} does not audit its source", "dim")
        if (held := ", ".join(stream["held_inputs"])) and stream["state"] != "waiting":
            say(f"{name} is behind the hold on {held}", "yellow")
        if stream["recomputed"]:
            say(f"{name}'s last batch was {stream['recomputed']}", "dim")
        for follower in stream["followers"]:
            behind = follower["batches_behind"]
            distance = f"{behind:,} batch{'es' * (behind > 1)} behind" if behind else "up to date with"
            say(f"{follower['name']} is {distance} {name}", "" if behind else "dim")
        for subscriber in stream["subscribers"]:
            _print_subscriber(name, subscriber)
        if stream["downstream_error"]:
            warn(f"the followers and subscribers of {name} cannot be read: {stream['downstream_error']}")
        if stream["source_error"]:
            warn(f"the source of {name} cannot be read, so its lag is unknown: {stream['source_error']}")


def _print_subscriber(stream: str, subscriber: Report) -> None:
    news = []
    if subscriber["state"] == "lost":
        news.append("its place is no longer in the ledger")
    if waiting := subscriber["waiting_events"]:
        news.append(f"{count(waiting, 'event')} waiting, the oldest for {duration(subscriber['waiting_seconds'])}")
    if subscriber["dead_letters"]:
        news.append(count(subscriber["dead_letters"], "dead letter"))
    if subscriber["error"]:
        news.append(subscriber["error"])
    say(f"subscriber {subscriber['name']} of {stream}: {'; '.join(news) or 'up to date'}", "yellow" if news else "dim")


def _moved(stream: Report) -> str | None:
    return None if stream["idle_seconds"] is None else f"{duration(stream['idle_seconds'])} ago"
