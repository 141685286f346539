import shlex
import shutil
import sys
from pathlib import Path

import click

from tidemark._cli._options import print_outcome
from tidemark._cli.reconcile import print_reconciliation, reconcile_with_receipt
from tidemark._cli.show import print_batch
from tidemark._cli.status import print_status
from tidemark._status.batches import batch_report
from tidemark._status.streams import stream_statuses
from tidemark._terminal import say


@click.command()
@click.argument("folder", metavar="[DIR]", default="tidemark-demo", type=click.Path(file_okay=False, path_type=Path))
def demo(folder: Path) -> None:
    """Play the examples batch by batch on DuckDB, in DIR (by default, tidemark-demo).

    \b
    Example:
      tidemark demo
    """
    from tidemark._init.demo import Stage, play_orders, play_parcels, play_revenue, play_sensors, tell
    from tidemark._report import write_report

    say(f"Setting up the examples in {folder}", "dim")
    stage = Stage(folder)
    project = stage.project
    stage.dbt("seed")
    stage.dbt("run", "--select", "staging")
    play_sensors(stage)
    play_orders(stage)
    play_revenue(stage)

    play_parcels(stage, range(1, 5))
    tell("`tidemark run` would now exit 3 and alert a person. This is what they would see.")
    stage.announce("show", "parcels")
    print_batch(batch_report(project, "parcels"))
    tell("They reject the backup.")
    signature = {"by": "on-call", "note": "The county confirms a restore"}
    stage.announce("resolve", "parcels", "reject", "--by", signature["by"], "--note", signature["note"])
    print_outcome(project.call("resolve", stream="parcels", decision="reject", **signature), as_json=False)
    play_parcels(stage, range(5, 6))

    stage.dbt("build")
    tell("The snapshot keeps every belief, so the March report comes out as it did, beside today's answer.")
    stage.table("march_report", "*")

    tell("Every dbt test passes, and each stream agrees with its source, key by key.")
    stage.announce("reconcile")
    for report in reconcile_with_receipt(project, project.streams()):
        print_reconciliation(report)
    stage.announce("status")
    print_status(stream_statuses(project))
    stage.announce("report")
    page = folder / "tidemark-report.html"
    write_report(project, page)
    say(f"Wrote {page}. Open it in a browser.")
    program = "tidemark" if shutil.which("tidemark") else shlex.join([sys.executable, "-m", "tidemark"])
    tell(f"To look around: cd {shlex.quote(str(folder))} && {program} trace parcels P-07")
