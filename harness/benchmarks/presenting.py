"""The results as Markdown tables and an SVG chart."""

from collections.abc import Sequence
from html import escape

from benchmarks.results import Comparison, Finding, Result

_NOTICEABLE_CORES = 0.25


def tables(results: Sequence[Result]) -> str:
    comparisons = [result for result in results if isinstance(result, Comparison)]
    findings = [result for result in results if isinstance(result, Finding)]
    compared = ["Measure", "Against", "Wall time (s)", "Ratio", "Target", "CPU time (s)", "Peak memory (MB)"]
    parts: list[tuple[list[str], Sequence[Result]]] = [(compared, comparisons), (["Claim", "Found", "Holds"], findings)]
    return "\n".join(
        "\n".join([_cells(header), "|---" * len(header) + "|", *map(table_row, rows), ""])
        for header, rows in parts
        if rows
    )


def table_row(result: Result) -> str:
    if isinstance(result, Finding):
        return _cells([result.measure, result.found, "yes" if result.is_met else "**no**"])
    ours, theirs = result.ours, result.theirs
    is_disturbed = max(ours.disturbance, theirs.disturbance) > _NOTICEABLE_CORES
    target = f"{result.target:g}x" if result.target else ""
    return _cells(
        [
            result.measure,
            result.against,
            f"{ours.wall:.2f} / {theirs.wall:.2f}" + (" (busy machine)" if is_disturbed else ""),
            f"{result.ratio:.2f}x",
            target + ("" if result.is_met else ", **missed**"),
            f"{ours.cpu:.1f} / {theirs.cpu:.1f}" if ours.cpu else "",
            f"{ours.megabytes:,.0f} / {theirs.megabytes:,.0f}" if ours.megabytes else "",
        ]
    )


def chart(results: Sequence[Result]) -> str:
    """A bar for each ratio of wall times."""
    rows = [result for result in results if isinstance(result, Comparison)]
    width, left, step = 960, 500, 25
    unit = (width - left - 60) / max([2, *(row.ratio for row in rows)])
    height = step * len(rows) + 62
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" '
        'font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<text x="{width / 2:.0f}" y="20" text-anchor="middle" fill="#555">'
        "Ratio of wall times; shorter is better.</text>",
        f'<path d="M{left + unit:.0f} 32V{height - 22}" stroke="#999" stroke-dasharray="3"/>',
        f'<text x="{left + unit:.0f}" y="{height - 8}" text-anchor="middle" fill="#555">1x</text>',
    ]
    for number, row in enumerate(rows):
        top = 38 + step * number
        measure, against = (escape(text.replace("`", "")) for text in (row.measure, row.against))
        end = left + row.ratio * unit
        parts += [
            f'<text x="{left - 8}" y="{top + 13}" text-anchor="end">{measure} <tspan fill="#666">/ {against}</tspan>'
            "</text>",
            f'<rect x="{left}" y="{top}" width="{row.ratio * unit:.0f}" height="17" fill="#1f7a8c"/>',
            f'<text x="{end + 8:.0f}" y="{top + 13}" stroke="#fff" stroke-width="4" paint-order="stroke">'
            f"{row.ratio:.2f}x</text>",
        ]
    return "\n".join([*parts, "</svg>\n"])


def _cells(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
