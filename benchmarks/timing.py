"""Timing whole processes side by side. They take turns, so a busy machine slows all alike."""

from __future__ import annotations

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

OURS = [sys.executable, "-m", "sphinx_evidence"]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


@dataclass
class Runs:
    seconds: list[float] = field(default_factory=list)
    processor: list[float] = field(default_factory=list)
    """Seconds in the process itself, which other work on the machine disturbs less."""
    mebibytes: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def memory(self) -> str:
        return f"{statistics.median(self.mebibytes):.0f} MiB"

    def __str__(self) -> str:
        digits = 2 if self.median < 10 else 1
        return f"{self.median:.{digits}f} s ({min(self.seconds):.{digits}f}–{max(self.seconds):.{digits}f})"


def side_by_side(
    commands: Sequence[Sequence[str | Path]],
    repeats: int,
    *,
    folder: Path | None = None,
    before: Callable[[int], object] = lambda which: None,
) -> list[Runs]:
    """``before`` is told which command is next, and is not timed. Every command must succeed."""
    results = [Runs() for _ in commands]
    for _ in range(repeats):
        for which, command in enumerate(commands):
            before(which)
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            results[which].seconds.append(time.perf_counter() - started)
            results[which].processor.append(usage.ru_utime + usage.ru_stime)
            results[which].mebibytes.append(usage.ru_maxrss / 1024)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.decode()}")
    return results


def ratio(these: Sequence[float], those: Sequence[float]) -> str:
    """The median and range of the ratios between runs of the same turn."""
    ratios = [this / that for this, that in zip(these, those, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"


def machine() -> str:
    return f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n"
