"""The dbt package that ships with the harness."""

from pathlib import Path

PACKAGE_FILES = ("dbt_project.yml", ".dbtignore", "macros", "models", "proofs", "seeds", "snapshots", "tests")


def package_root() -> Path:
    """Inside the wheel, or the root of the checkout under an editable install."""
    bundled = Path(__file__).parents[1] / "_package"
    return bundled if bundled.is_dir() else Path(__file__).parents[3]
