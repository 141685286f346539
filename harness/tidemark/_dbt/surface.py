"""Where Python meets the macros: those that it may call, and those that the command brings along."""

import dataclasses
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tidemark import __version__
from tidemark._errors import TidemarkError

COMMAND_MACROS = Path(__file__).parents[1] / "_macros"
_DEFINITION = re.compile(r"^\{% macro (\w+)\(.*?^\{%-? endmacro %}", re.DOTALL | re.MULTILINE)

_Operation = Literal["resolve", "retract", "resync", "backfill", "replay", "migrate", "reset", "erase", "prune"]
_Inspection = Literal[
    "_engine",
    "_stream_names",
    "_settings_by_stream",
    "_former_ids",
    "_stream_node",
    "_start_report",
    "_status_report",
    "_batch_report",
    "_checkpoint_report",
    "_lag_report",
    "_trace_report",
    "_reconciliation_report",
    "_activity_report",
    "_store_receipt",
    "_try_predicate",
    "_erase_or_readmit",
]
_Landing = Literal[
    "_begin_load",
    "_land_earlier_load",
    "_land_key_orders",
    "_land_keep_key_orders",
    "_copy_target",
    "_insert_target",
    "_land_spool",
    "_flush_load",
]
_Pulling = Literal[
    "_pull_position",
    "_pull_advance",
    "_pull_finish_items",
    "_pull_known_files",
    "_pull_record_failure",
    "_pull_end_failures",
    "_failed_loads",
]
_Delivery = Literal[
    "_lock_subscriber",
    "_subscribe",
    "_unsubscribe",
    "_fill_queue",
    "_next_page",
    "_settle",
    "_replay_dead_letters",
    "_due_alerts",
    "_record_alert",
]
_Testing = Literal[
    "_create_scratch",
    "_drop_scratch",
    "_temporary_schema",
    "_existing",
    "_shape_of",
    "_typed_columns",
    "_create_inputs",
    "_fill_input",
    "_table_as_text",
    "_scenario_rows",
    "_respelled",
    "_batch_so_far",
    "_newest_batch",
    "_draw_sample",
    "_shown_by_each_row",
    "_markers",
    "_contract",
    "_gates",
    "_ledger_columns",
]
_Planning = Literal[
    "_rehearsal_step", "_copy_for_rehearsal", "_standing_of_copy", "_plan_report", "_planned", "_diff_report"
]
_Proving = Literal["_query_to_prove", "_try_proof", "_query_columns"]
_Setup = Literal["_propose_stream", "_is_name_taken"]

Macro = Literal[_Operation, _Inspection, _Landing, _Pulling, _Delivery, _Testing, _Planning, _Proving, _Setup]


def release_in(manifest: Any) -> str | None:
    """That of the project's package: empty for one too old to say, and None if there is no package."""
    if macro := manifest.macros.get("macro.tidemark._release"):
        return str(macro.macro_sql).split("'")[1]
    return "" if any(macro.package_name == "tidemark" for macro in manifest.macros.values()) else None


def require_same_release(release: str | None) -> None:
    """The command calls private macros, which differ between releases."""
    if release is None:
        raise TidemarkError(
            "this dbt project does not have the tidemark package. Add it to packages.yml and run `dbt deps`."
        )
    if release != __version__:
        raise TidemarkError(
            f"this command is Tidemark {__version__}, and the project's package is {release or '0.2.0 or earlier'}. "
            "Install the same release of both. For the package, run `tidemark init --upgrade`, or edit packages.yml "
            "and run `dbt deps`."
        )


def with_command_macros(manifest: Any) -> Any:
    """dbt's parsed project with the command's own macros in the package, where a plain dbt run never meets them."""
    macros = manifest.macros | _command_macros()
    return dataclasses.replace(manifest, macros=macros, _macros_by_name=None, _macros_by_package=None)


@cache
def command_macro_texts() -> dict[str, str]:
    """The definition of each of the command's own macros, by its name."""
    texts = (file.read_text("utf-8") for file in COMMAND_MACROS.rglob("*.sql"))
    return {found[1]: found[0] for text in texts for found in _DEFINITION.finditer(text)}


@cache
def _command_macros() -> dict[str, Any]:
    from dbt.contracts.graph.nodes import Macro as MacroNode
    from dbt.node_types import NodeType

    nodes = [
        MacroNode(
            name=name,
            unique_id=f"macro.tidemark.{name}",
            package_name="tidemark",
            resource_type=NodeType.Macro,
            path=COMMAND_MACROS.name,
            original_file_path=COMMAND_MACROS.name,
            macro_sql=text,
        )
        for name, text in command_macro_texts().items()
    ]
    return {node.unique_id: node for node in nodes}
