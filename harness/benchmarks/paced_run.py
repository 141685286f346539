"""`tidemark run --every`, paced by standard input and not by a clock, so that each round can be timed from outside."""

import sys
from collections.abc import Iterator
from unittest.mock import patch

from tidemark.__main__ import start
from tidemark._dbt import Project
from tidemark._running.resident import rounds


def paced(first: Project, seconds: float) -> Iterator[Project]:
    projects = rounds(first, seconds)
    for _ in sys.stdin:
        yield next(projects)
        print("round done", flush=True)


sys.argv[1:] = ["run", "--every", "0"]
with patch("tidemark._cli.run.rounds", paced):
    start()
