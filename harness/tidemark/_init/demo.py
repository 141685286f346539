"""The worked examples, played a batch at a time in a copy of the package."""

import shlex
import shutil
from pathlib import Path

import yaml

from tidemark._dbt import DbtOptions, Project, plain_message
from tidemark._errors import TidemarkError
from tidemark._init.package_files import PACKAGE_FILES, package_root
from tidemark._terminal import print_table, say

_MARKER = ".tidemark-demo"


class Stage:
    """A project whose seeds stand in for sources that grow."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        _lay_out(folder)
        self.project = Project(DbtOptions(project_dir=str(folder), profiles_dir=str(folder)))

    def reveal(self, seed: str, rows: int, *more: str) -> None:
        """Loads the first rows of a seed, and any `more` lines."""
        original = next((package_root() / "seeds").rglob(f"{seed}.csv"))
        self.load(seed, [*original.read_text().splitlines()[: rows + 1], *more])

    def complete_sensor_log(self, position: int) -> None:
        self.load("sensor_bounds", ["oldest_position,flushed_position", f"9,{position}"])

    def load(self, seed: str, lines: list[str]) -> None:
        next((self.folder / "seeds").rglob(f"{seed}.csv")).write_text("\n".join(lines) + "\n")
        self.dbt("seed", "--select", seed)

    def dbt(self, *arguments: str) -> list[str]:
        """Runs dbt, and gives the result line of each stream."""
        results = self.project.invoke([*arguments, "--no-write-json"]).results
        for result in results:
            if result.status not in ("success", "pass", "warn"):
                raise TidemarkError(f"the demo failed at {result.node.name}: {plain_message(result.message)}")
        streams = [result for result in results if result.node.config.materialized == "incremental_versioned"]
        return [f"{result.node.name}: {result.message}" for result in streams]

    def run(self, *models: str) -> None:
        for line in self.dbt("run", "--select", *models):
            say(line, "yellow" if "HELD" in line else "green")

    def table(self, name: str, columns: str) -> None:
        with self.project.connect() as warehouse:
            _, table = warehouse.adapter.execute(f"select {columns} from {name} order by 1, 2", fetch=True)
        print_table(table.column_names, map(list, table.rows))

    def announce(self, *words: str) -> None:
        say(f"$ {shlex.join(['tidemark', *words])}", "bold cyan")


def tell(text: str) -> None:
    say()
    say(text, "bold")


def play_sensors(stage: Stage) -> None:
    for complete_to, story in {
        10: "Sensor readings. The log is complete to position 10, so the run stops there.",
        12: "Position 11 updates R1 and 12 deletes R2. Position 13 is visible but not yet complete, so it waits.",
        14: "R3 arrives, and R4, a late reading from the day before. The cursor finds it, whatever its own time.",
        16: "The update of R1 is delivered again, and so is a version of R2 from before its delete. Neither applies.",
    }.items():
        tell(story)
        stage.complete_sensor_log(complete_to)
        stage.run("readings", "daily_totals")
        stage.table("readings", "reading_id, version, value")
    tell("The daily totals followed, recomputing only the days that changed.")
    stage.table("daily_totals", "*")


def play_orders(stage: Stage) -> None:
    for rows, story in {4: "Order lines, in paise.", 6: "The lines of O-1042 are replayed. The totals stay."}.items():
        tell(story)
        stage.reveal("order_line_changes", rows)
        stage.run("order_lines", "order_totals")
        stage.table("order_totals", "*")


def play_revenue(stage: Stage) -> None:
    def refresh(*inputs: str) -> None:
        stage.run(*inputs, "regional_payments", "regional_revenue")
        stage.table("regional_revenue", "region, revenue_paise")

    tell("A small mart: payments joined to their customers, and summed by region.")
    stage.reveal("customer_changes", 2)
    refresh("customers", "payments")
    tell("C-2 moves north. No payment has changed, yet both of theirs follow.")
    stage.reveal("customer_changes", 3)
    refresh("customers")
    tell("A faulty release sends P-1 again, a hundred times too large.")
    stage.reveal("payment_changes", 4, "5,P-1,C-1,10000.00")
    refresh("payments")
    tell("A person retracts that batch and rejects its row. The retraction flows to the end.")
    signature = {"stream": "payments", "by": "on-call", "note": "A faulty release"}
    say(stage.project.call("retract", batch=2, **signature)["summary"])
    stage.project.call("resolve", decision="reject", **signature)
    refresh()


def play_parcels(stage: Stage, nights: range) -> None:
    stories = {
        1: "A county publishes its whole zoning table each night. The first extract is the first load.",
        2: "On 10 March twelve parcels are rezoned.",
        3: "One more by 31 March, when the March report is made.",
        4: "On 6 April the county restores a backup from 1 March. A plain snapshot would record thirteen changes.",
        5: "On 7 April the county is back, and corrects P-07: it has been commercial since 9 March.",
    }
    for night in nights:
        tell(stories[night])
        stage.reveal("county_nights", night)
        stage.run("parcels")


def _lay_out(folder: Path) -> None:
    if (folder / _MARKER).exists():
        for name in (*PACKAGE_FILES, "target", "examples.duckdb", "examples.duckdb.wal"):
            shutil.rmtree(folder / name) if (folder / name).is_dir() else (folder / name).unlink(missing_ok=True)
    elif folder.exists() and any(folder.iterdir()):
        raise TidemarkError(f"{folder} is not empty, and is not an earlier demo. Name a new or empty folder.")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).write_text("`tidemark demo` replaces the examples in this folder each time it runs.\n")
    for name in PACKAGE_FILES:
        source = package_root() / name
        shutil.copytree(source, folder / name) if source.is_dir() else shutil.copyfile(source, folder / name)
    output = {"type": "duckdb", "path": str(folder.resolve() / "examples.duckdb")}
    (folder / "profiles.yml").write_text(yaml.safe_dump({"tidemark": {"target": "demo", "outputs": {"demo": output}}}))
