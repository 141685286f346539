"""The command-line harness of the Tidemark dbt package."""

__version__ = "0.3.0"
