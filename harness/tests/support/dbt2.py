"""dbt 2, which is a program and no library. TIDEMARK_DBT2 names it; .ci/dbt2-and-ducklake installs one."""

import json
import os
import subprocess
from types import SimpleNamespace

from support.project import Run, UserProject

QUIET = {"DBT_DISABLE_VERSION_CHECK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "RUST_BACKTRACE": "0"}


class OnDbt2(UserProject):
    """Its dbt commands run on dbt 2. The `tidemark` command and `call` stay on dbt 1, in the same warehouse."""

    dbt_1 = UserProject.dbt

    def start(self, *arguments):
        # Its files are kept apart from those of dbt 1.
        paths = ["--profiles-dir", ".", "--target-path", "target2", "--log-path", "logs2"]
        return subprocess.Popen(
            [os.environ["TIDEMARK_DBT2"], *arguments, *paths, "--log-format", "json"],
            cwd=self.folder,
            env=os.environ | QUIET,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def dbt(self, *arguments, check=True):
        artifact = self.folder / "target2/run_results.json"
        artifact.unlink(missing_ok=True)
        _, said = self._finish(*arguments)
        assert artifact.exists(), said
        results = {
            result["unique_id"].split(".")[2]: SimpleNamespace(**result)
            for result in json.loads(artifact.read_text())["results"]
            if not result["unique_id"].startswith("operation.tidemark.") or result["status"] != "success"
        }
        run = Run(results, [text for level, text in said if level == "warn"])
        assert results, said
        assert not (check and run.failures()), "\n".join(f"{name}: {text}" for name, text in run.failures().items())
        return run

    def operate(self, macro, /, check=True, **arguments):
        """Runs a public operation, and gives all that it said."""
        code, said = self._finish("run-operation", f"tidemark.{macro}", "--args", json.dumps(arguments))
        text = "\n".join(text for _, text in said)
        assert (code == 0) == check, text
        return text

    def _finish(self, *arguments):
        with self.start(*arguments) as process:
            events = [event_in(line) for line in process.stdout]
        return process.returncode, [(level, text) for level, text in events if level != "debug"]


def event_in(line):
    """The level and the text of a line of dbt's output."""
    info = json.loads(line).get("info", {}) if line.startswith("{") else {"msg": line}
    return info.get("level"), info.get("msg", "")
