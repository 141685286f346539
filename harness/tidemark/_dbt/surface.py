"""Where Python meets the macros: those that it may call, and those that the command brings along."""

import dataclasses
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tidemark._errors import TidemarkError

COMMAND_MACROS = Path(__file__).parents[1] / "_macros"

_Operation = Literal["resolve", "retract", "resync", "backfill", "replay", "migrate", "reset", "erase", "prune"]
_Inspection = Literal[
    "_engine",
    "_stream_names",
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
    "_due_alert",
    "_record_alert",
]
_Testing = Literal[
    "_create_scratch",
    "_drop_scratch",
    "_first_existing",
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
_Planning = Literal["_rehearsal", "_copy_for_rehearsal", "_plan_step", "_planned", "_diff_report", "_close_sandbox"]
_Setup = Literal["_propose_stream", "_is_name_taken"]

Macro = Literal[_Operation, _Inspection, _Landing, _Pulling, _Delivery, _Testing, _Planning, _Setup]


def with_command_macros(manifest: Any) -> Any:
    """dbt's parsed project with the command's own macros in the package, where a plain dbt run never meets them."""
    macros = manifest.macros | _command_macros()
    if any(f"macro.tidemark.{name}" not in macros for name in _called_by_command_macros()):
        raise TidemarkError(
            "this project's tidemark package is from another release than this command. "
            "Run `tidemark init --upgrade`, or give packages.yml the same release and run `dbt deps`."
        )
    return dataclasses.replace(manifest, macros=macros, _macros_by_name=None, _macros_by_package=None)


@cache
def _command_macros() -> dict[str, Any]:
    from dbt.contracts.graph.nodes import Macro as MacroNode
    from dbt.node_types import NodeType
    from dbt_common.clients.jinja import extract_toplevel_blocks

    nodes = [
        MacroNode(
            name=block.block_name,
            unique_id=f"macro.tidemark.{block.block_name}",
            package_name="tidemark",
            resource_type=NodeType.Macro,
            path=file.name,
            original_file_path=file.name,
            macro_sql=block.full_block,
        )
        for file in COMMAND_MACROS.rglob("*.sql")
        for block in extract_toplevel_blocks(file.read_text("utf-8"), {"macro"}, collect_raw_data=False)
    ]
    return {node.unique_id: node for node in nodes}


@cache
def _called_by_command_macros() -> set[str]:
    return {name for node in _command_macros().values() for name in re.findall(r"tidemark\.(\w+)\(", node.macro_sql)}
