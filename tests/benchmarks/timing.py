"""Times whole processes in interleaved runs."""
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SECONDS_PER_CASE = 3.0
MIN_RUN_COUNT, MAX_RUN_COUNT = 3, 300


@dataclass
class TimedCommand:
    name: str
    command: list[str]
    # Takes the command's output text, and returns the bytes that it wrote or its iteration count.
    read_result: Callable[[str], bytes | int] | None = None
    # The allowed relative difference from wick's iteration count or byte count. At 0 the results must be equal.
    tolerance: float = 0.0
    allowed_statuses: tuple[int, ...] = (0,)
    durations: list[float] = field(default_factory=list)

    def get_median_seconds(self) -> float:
        return statistics.median(self.durations)


@dataclass
class Case:
    """Commands that do the same work. The first is the baseline, and runs wick."""
    name: str
    commands: list[TimedCommand]


def run_command(command: list[str], allowed_statuses: tuple[int, ...] = (0,)) -> str:
    process = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             text=True, errors="replace", timeout=600)
    if process.returncode not in allowed_statuses:
        sys.exit(f"{' '.join(command)} failed with exit status {process.returncode}:\n{process.stdout[-2000:]}")
    return process.stdout


def run_warm_up(timed: TimedCommand) -> tuple[bytes | int, int]:
    """Returns the result and the peak memory in KiB. It uses `time`, as a direct child would inherit Python's peak."""
    output = run_command(["time", "-q", "-f", "%M", "-o", "peak.txt", *timed.command], timed.allowed_statuses)
    return timed.read_result(output) if timed.read_result else 0, int(Path("peak.txt").read_text())


def time_command(timed: TimedCommand) -> float:
    command = timed.command
    program = shutil.which(command[0]) or command[0]
    redirections = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    environment = dict(os.environb)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, command, environment, file_actions=redirections), 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in timed.allowed_statuses:
        sys.exit(f"{' '.join(command)} failed with exit status {os.waitstatus_to_exitcode(status)}")
    return seconds


def is_same_result(expected: bytes | int, actual: bytes | int, tolerance: float) -> bool:
    if tolerance == 0:
        return expected == actual
    expected_size, actual_size = (len(result) if isinstance(result, bytes) else result for result in (expected, actual))
    return abs(expected_size - actual_size) <= tolerance * expected_size


def compute_cost(timed: TimedCommand, result: bytes | int) -> float:
    """Returns the median seconds, divided by `result` if that is an iteration count."""
    return timed.get_median_seconds() / (result if isinstance(result, int) and result else 1)


def measure_case(case: Case) -> list[str]:
    """Times the commands of `case`, and returns their rows of a Markdown table."""
    installed = [timed for timed in case.commands if shutil.which(timed.command[0])]
    warm_ups = [run_warm_up(timed) for timed in installed]
    baseline, baseline_result = installed[0], warm_ups[0][0]
    for timed, (result, _) in zip(installed, warm_ups):
        if timed.read_result and not is_same_result(baseline_result, result, timed.tolerance):
            sys.exit(f"{case.name}: the result of {timed.name} differs from wick's (tolerance {timed.tolerance})")

    deadline = time.monotonic() + SECONDS_PER_CASE
    for run_index in range(MAX_RUN_COUNT):
        if run_index >= MIN_RUN_COUNT and time.monotonic() > deadline:
            break
        for timed in installed:
            timed.durations.append(time_command(timed))

    rows = []
    for timed, (result, peak_kib) in zip(installed, warm_ups):
        is_baseline = timed is baseline
        ratio = "" if is_baseline else f"{compute_cost(timed, result) / compute_cost(baseline, baseline_result):.2f}x"
        rows.append(f"| {case.name if is_baseline else ''} | {timed.name} | {timed.get_median_seconds() * 1000:,.2f} "
                    f"| {ratio} | {peak_kib / 1024:.1f} |")
    return rows + [f"| | {timed.name} | not installed | | |" for timed in case.commands if timed not in installed]
