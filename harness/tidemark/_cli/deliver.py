import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path

import click
from click.core import ParameterSource

from tidemark._cli._options import json_option, print_outcome, with_project
from tidemark._dbt import Project
from tidemark._deliver.destination import Destination
from tidemark._errors import Exit
from tidemark._terminal import count, print_json, say


def _plain_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise click.BadParameter("give up to 100 letters, digits, points, hyphens and underscores.")
    return name


@click.command()
@click.argument("stream")
@click.option(
    "--to",
    metavar="URL_OR_FILE",
    envvar="TIDEMARK_DELIVER_TO",
    show_envvar=True,
    help="A webhook, or a JSON Lines file to append to.",
)
@click.option("--name", required=True, metavar="SUBSCRIBER", callback=_plain_name, help="Whose checkpoint to use.")
@click.option("--replay", is_flag=True, help="Also send the dead letters that no later event supersedes.")
@click.option("--remove", is_flag=True, help="Send nothing. Forget the subscriber, with its dead letters.")
@click.option("--attempts", type=click.IntRange(min=1), default=5, show_default=True, help="Requests for each event.")
@click.option("--timeout", type=click.IntRange(1, 3600), default=30, show_default=True, help="Seconds for an answer.")
@json_option
@with_project
def deliver(
    project: Project,
    stream: str,
    to: str | None,
    name: str,
    replay: bool,
    remove: bool,
    attempts: int,
    timeout: int,
    as_json: bool,
) -> None:
    """Send a stream's changes to a subscriber as CloudEvents: at least once, and in order for each key.

    Requests to a webhook are signed with the secret in TIDEMARK_WEBHOOK_SECRET.

    \b
    Examples:
      tidemark deliver readings --to events.jsonl --name archive
      tidemark deliver readings --to https://billing.example/hooks --name billing --replay
    """
    from tidemark._deliver import subscription

    if remove:
        source = click.get_current_context().get_parameter_source
        for option in ("to", "replay", "attempts", "timeout"):
            if source(option) is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"--remove sends nothing, so it does not go with --{option}.")
        with subscription.locked(project, stream, name) as call:
            print_outcome(call("_unsubscribe"), as_json)
        return

    with _destination(to, attempts, timeout) as destination, subscription.locked(project, stream, name) as call:
        done = subscription.deliver(call, destination, replay=replay)

    is_ok = not done.error and not done.refused
    if as_json:
        print_json({"stream": stream, "subscriber": name, "ok": is_ok} | asdict(done))
    else:
        replayed = f", after queueing {count(done.replayed, 'dead letter')} again" if replay else ""
        say(f"{stream}: delivered {count(done.delivered, 'event')} to {name}{replayed}")
    if done.refused:
        advice = "Once the cause is fixed, run again with --replay."
        say(
            f"tidemark: {name} refused {count(done.refused, 'event')}, kept as dead letters. {advice}",
            "red",
            stderr=True,
        )
    if done.error:
        say(f"tidemark: {done.error}. Nothing is lost: the next run goes on from there.", "red", stderr=True)
    raise SystemExit(Exit.DONE if is_ok else Exit.FAILED)


def _destination(to: str | None, attempts: int, timeout: int) -> AbstractContextManager[Destination]:
    from tidemark._deliver.file import EventFile
    from tidemark._deliver.signing import signing_keys
    from tidemark._deliver.webhook import Webhook

    if not to:
        raise click.UsageError("Give --to: a webhook's URL, or a file.")
    if "://" in to or re.match("https?:", to, re.IGNORECASE):
        keys = signing_keys("TIDEMARK_WEBHOOK_SECRET", required=True)
        return Webhook(to.strip(), keys, "application/cloudevents+json; charset=utf-8", attempts, timeout)
    try:
        path = Path(to).expanduser().absolute()
        if to != "-" and (path.is_file() or (path.parent.is_dir() and not path.exists())):
            return nullcontext(EventFile(path))
    except (OSError, RuntimeError):  # These would quote what may be a mistyped URL.
        pass
    raise click.UsageError(
        "--to is neither a URL that starts with https:// or http://, nor a file in an existing folder."
    )
