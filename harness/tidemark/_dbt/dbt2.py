"""The user's dbt project under dbt 2, which is a program and no library. Macros are called by `dbt run-operation`."""

import errno
import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tidemark import __version__
from tidemark._dbt import project
from tidemark._dbt.errors import NEED
from tidemark._dbt.options import DbtOptions
from tidemark._dbt.surface import Macro, command_macro_texts, require_same_release
from tidemark._errors import MacroError, TidemarkError

_ANSWER = "tidemark answers: "
_VARIABLE_LENGTH = 100_000  # Linux refuses an environment variable of 128 kB.


class _Outcome(NamedTuple):
    printed: list[str]
    error: str
    artifact: Any


class Dbt2Project(project.Project):
    """Serves only the commands that need no more than macros, a selection and a run."""

    COMMANDS = frozenset(
        ["status", "show", "resolve", "retract", "resync", "backfill", "replay", "migrate", "reset", "erase", "prune"]
    )

    def __init__(self, options: DbtOptions, program: str) -> None:
        self.options, self._program, self._keeps_open = options, program, False
        self._expected: dict[str, Any] = {}

    def expect(self, macro: Macro, calls: Sequence[dict[str, Any]]) -> None:
        # From the first that fails, each is left to its own call, which raises the error.
        answers, _ = self._operate(macro, calls)
        self._expected |= {repr((macro, each)): answer for each, answer in zip(calls, answers, strict=False)}

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        if repr((macro, arguments)) in self._expected:
            return self._expected.pop(repr((macro, arguments)))
        answers, error = self._operate(macro, [arguments])
        if not answers:
            raise MacroError(_plain(error)) from RuntimeError(error)
        return answers[0]

    def _ask(self, macro: Macro, /, **arguments: Any) -> Any:
        return self.call(macro, **arguments)

    def run(self, arguments: Sequence[str]) -> dict[str, str]:
        outcome = self._start(["run", *arguments], artifact="run_results.json")
        if not outcome.artifact:
            raise TidemarkError(_plain(outcome.error))
        failed = (result for result in outcome.artifact["results"] if result["status"] not in ("success", "warn"))
        return {result["unique_id"].split(".")[2]: _plain(outcome.error) for result in failed}

    def compile(self, selector: str, unique_id: str) -> str:
        outcome = self._start(["compile", "--select", selector, "--indirect-selection", "empty"], "manifest.json")
        if outcome.error:
            raise TidemarkError(_plain(outcome.error))
        return str(outcome.artifact["nodes"][unique_id]["compiled_code"])

    def _list(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        outcome = self._start(arguments)
        if outcome.error:
            raise TidemarkError(_plain(outcome.error))
        return outcome.printed, []  # dbt 2 does not say which criteria match nothing.

    def _operate(self, macro: Macro, calls: Sequence[dict[str, Any]]) -> tuple[list[Any], str]:
        """The answers up to the first call that fails, and that call's error."""
        # dbt 2 renders a variable's value as Jinja. Outside a string, JSON has none of these pairs.
        text = re.sub(r"\{(?=[{%#])", r"\\u007b", json.dumps(calls))
        starts = range(0, len(text), _VARIABLE_LENGTH)
        variables = {f"_TIDEMARK_CALLS_{start}": text[start : start + _VARIABLE_LENGTH] for start in starts}
        outcome = self._start(["run-operation", "--sql", _operation(macro, list(variables))], variables=variables)
        answers = [json.loads(line.removeprefix(_ANSWER)) for line in outcome.printed if line.startswith(_ANSWER)]
        if not answers:
            raise TidemarkError(_plain(outcome.error))
        require_same_release(answers[0])
        return answers[1:], outcome.error

    def _start(self, arguments: Sequence[str], artifact: str = "", variables: dict[str, str] | None = None) -> _Outcome:
        environment = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DBT_DISABLE_VERSION_CHECK": "1", **os.environ}
        deadline = time.monotonic() + project.LOCK_WAIT_SECONDS
        while True:
            with tempfile.TemporaryDirectory() as target:
                command = [self._program, *arguments, *self.options.flags(), "--target-path", target]
                command += ["--log-format", "json", "--log-level", "info"]
                outcome = _finish(command, environment | (variables or {}), Path(target, artifact))
            if not project.LOCKED_FILE.search(outcome.error):
                return outcome
            if time.monotonic() > deadline:
                raise project.still_locked()
            time.sleep(0.2)


def project_for(command: str, options: DbtOptions) -> project.Project:
    """The project under the dbt that is installed. Where that cannot serve the `command`, it says what is needed."""
    program = not project.has_dbt_1() and command in Dbt2Project.COMMANDS and _find_dbt_2()
    return Dbt2Project(options, program) if program else project.Project(options)


def _find_dbt_2() -> str | None:
    """The program `dbt` of this Python environment, or else of the PATH, if it is version 2."""
    program = shutil.which("dbt", path=sysconfig.get_path("scripts")) or shutil.which("dbt")
    if program is None:
        return None
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return program if re.match(r"dbt\S* 2\.", version) else None


def _operation(macro: Macro, variables: list[str]) -> str:
    """Jinja that prints the package's release, and then what `macro` returns for each call in the `variables`."""
    own, wanted, definitions = command_macro_texts(), [macro], {}
    while wanted:
        if (name := wanted.pop()) in own and name not in definitions:
            definitions[name] = own[name]
            wanted += re.findall(r"tidemark\.(\w+)\(", own[name])
    calls = " ~ ".join(f"env_var('{variable}')" for variable in variables)
    operation = f"""
        {"".join(definitions.values())}
        {{% if execute %}}
            {{% set release = none if tidemark is not defined else tidemark._release() if tidemark._release else '' %}}
            {{% do print('{_ANSWER}' ~ tojson(release)) %}}
            {{% for arguments in (fromjson({calls}) if release == '{__version__}' else []) %}}
                {{% set result = tidemark.{macro}(**arguments) %}}
                {{# An opened stream means nothing outside this process. #}}
                {{% set result = dict(result, opened=none) if result is mapping and 'opened' in result else result %}}
                {{% do print('{_ANSWER}' ~ tidemark._json(result)) %}}
            {{% endfor %}}
        {{% endif %}}
    """
    # The command's own macros are no part of the package here.
    return re.sub(r"tidemark\.(\w+)\(", lambda call: f"{call[1]}(" if call[1] in own else call[0], operation).strip()


def _finish(command: list[str], environment: dict[str, str], artifact: Path) -> _Outcome:
    try:
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        if error.errno != errno.E2BIG:
            raise
        raise TidemarkError("that is more than dbt 2 can be given at once. Split it over several commands.") from error
    events = [json.loads(line)["info"] for line in done.stdout.split("\n") if line.startswith("{")]
    errors = "\n".join(event["msg"] for event in events if event["level"] == "error")
    return _Outcome(
        [event["msg"] for event in events if event["name"] == "PrintEvent"],
        (errors or done.stderr or f"dbt ended with code {done.returncode}.") if done.returncode else "",
        json.loads(artifact.read_bytes()) if artifact.is_file() else None,
    )


def _plain(error: str) -> str:
    """An error's own words, without dbt's code and macro stack, and without secrets."""
    for name, secret in os.environ.items():
        if name.startswith("DBT_ENV_SECRET") and secret.strip():
            error = error.replace(secret, "*****")
    text = re.split(r"\n\(in ", error)[0]
    _, marked, own = text.partition("tidemark: ")
    return NEED.sub("", own.strip()) if marked else re.sub(r"^\[error] \[.*?]: ", "", text).strip()
