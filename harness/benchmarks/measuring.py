"""Wall time, CPU time and peak memory of whole processes, on Linux."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

Command = Sequence[str | Path]

_ENVIRONMENT = os.environ | {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true",
}
_TICKS = os.sysconf("SC_CLK_TCK")


@dataclass(frozen=True)
class Cost:
    """`disturbance` is how many cores other processes used meanwhile. What was not measured is 0."""

    wall: float
    cpu: float = 0
    megabytes: float = 0
    disturbance: float = 0


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*map(astuple, costs), strict=True)))


def measure(command: Command, folder: Path, exit_codes: Sequence[int] = (0,)) -> Cost:
    # A child's peak memory starts from its parent's, so a small process stands in between.
    launcher = [sys.executable, "-I", __file__, *command]
    done = subprocess.run(launcher, cwd=folder, env=_ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode not in exit_codes:
        raise RuntimeError(f"{' '.join(map(str, command))} failed in {folder}:\n{done.stderr[-3000:]}")
    return Cost(**json.loads(done.stdout))


@contextmanager
def resident(command: Command, folder: Path) -> Iterator[Callable[[], Cost]]:
    """Starts a process that answers each line of input with a round of work and the line "round done"."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=_ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
    ) as process:
        facts = Path(f"/proc/{process.pid}")

        def cpu_so_far() -> float:
            return sum(map(int, (facts / "stat").read_text().rpartition(")")[2].split()[11:15])) / _TICKS

        def one_round() -> Cost:
            assert process.stdin
            assert process.stdout
            (facts / "clear_refs").write_text("5")  # Starts the peak afresh.
            finish, cpu, output = _stopwatch(), cpu_so_far(), ""
            print(file=process.stdin, flush=True)
            while (line := process.stdout.readline()) not in ("round done\n", ""):
                output += line
            if not line or re.search("^(FAILED|tidemark:)", output, re.MULTILINE):
                raise RuntimeError(f"a round failed in {folder}:\n{output[-3000:]}")
            kilobytes = (facts / "status").read_text().partition("VmHWM:")[2].split()[0]
            return finish(cpu_so_far() - cpu, int(kilobytes))

        yield one_round


def _stopwatch() -> Callable[[float, int], Cost]:
    busy, started = _machine_cpu(), time.perf_counter()

    def finish(cpu: float, kilobytes: int) -> Cost:
        wall = time.perf_counter() - started
        return Cost(wall, cpu, kilobytes / 1024, max(_machine_cpu() - busy - cpu, 0) / wall)

    return finish


def _machine_cpu() -> float:
    user, nice, system, _idle, _waiting, *interrupts_and_stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (user + nice + system + sum(interrupts_and_stolen)) / _TICKS


def _launch(command: Command) -> int:
    finish = _stopwatch()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=sys.stderr).pid, 0)
    print(json.dumps(asdict(finish(usage.ru_utime + usage.ru_stime, usage.ru_maxrss))))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_launch(sys.argv[1:]))
