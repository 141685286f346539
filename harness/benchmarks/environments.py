"""Each peer's own environment, with compiled bytecode and the same DuckDB as Tidemark's."""

import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

PEERS = {
    "dbt": [f"dbt-core=={version('dbt-core')}", f"dbt-duckdb=={version('dbt-duckdb')}"],
    "dlt": ["dlt[duckdb]==1.31.0", "pyarrow==27.0.0"],
    "sqlmesh": ["sqlmesh==0.236.3"],  # It does not start with the compiled build of SQLGlot.
}


def tools_of(peer: str, work: Path) -> Path:
    environment = work / "environments" / peer
    requirements = [*PEERS[peer], f"duckdb=={version('duckdb')}"]
    installed = environment / "installed"
    if not installed.exists() or installed.read_text() != str(requirements):
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", "--compile", *requirements], check=True)
        installed.write_text(str(requirements))
    return environment / "bin"


def dbt_2_tools(work: Path) -> Path:
    """dbt 2 finds DuckDB as a library of the system, which micromamba installs."""
    folder = work / "environments" / "dbt-2"
    program = folder / "dbt"
    if not program.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(folder / "package")]
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder / "driver"), "--override-channels"]
        subprocess.run([*install, "dbt==2.0.0rc196"], check=True)
        subprocess.run([*create, "--channel", "conda-forge", "libduckdb=1.5.1"], check=True)
        library, real = (shlex.quote(str(folder / path)) for path in ("driver/lib", "package/bin/dbt"))
        program.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH={library} DBT_DISABLE_VERSION_CHECK=1 exec {real} "$@"\n')
        program.chmod(0o755)
    return folder
