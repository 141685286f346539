"""Every page of the reference."""

from pathlib import Path

from reference.commands import commands_page, metrics_page
from reference.macros import macros_page
from reference.settings import settings_page

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs/reference"


def pages() -> dict[str, str]:
    return {
        "commands.md": commands_page(),
        "macros.md": macros_page(ROOT),
        "metrics.md": metrics_page(),
        "settings.md": settings_page(ROOT),
    }
