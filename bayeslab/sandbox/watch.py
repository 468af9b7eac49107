"""Waits for a process's messages, and holds it to its limits from outside."""

import math
import os
import signal
import sys
import time
from contextlib import suppress
from typing import Any

from bayeslab.sandbox import limits
from bayeslab.sandbox.links import Link, SandboxFailure
from bayeslab.sandbox.wire import Dying, Fault, Garbled, Ready, Report, take_report

TICK = 0.05
START_SECONDS = 120
FIRST_ASKED_SECONDS = 0.04
SAFE_GROWTH_BYTES = 32 * 2**20
MOST_PER_LOOK = 0.5
ASLEEP = ("sleeping", "zombie")  # the second: only threads are left
LAST_WORDS_SECONDS = 0.5


class Died(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class TakingLong(Exception):
    """The work is within its limits so far, but others are waiting."""


class Watch:
    """`used` is CPU time plus time asleep. Waiting for a busy machine's CPU is free."""

    def __init__(self, link: Link, give_way_at: float | None = None) -> None:
        self._link, self._give_way_at = link, give_way_at
        self._received = bytearray()
        self._process: Any = None
        self._cpu = self.used = self._resident = 0.0
        self._growth = math.inf  # in bytes a second of CPU
        try:
            ready = self._report_within(START_SECONDS)
        except Died:
            ready = None
        if not isinstance(ready, Ready):
            raise SandboxFailure("The sandbox could not start a process for the work.")
        self._pid = ready.pid
        self._looked = self._heard = time.monotonic()

    def next(self, seconds: float, blames: bool = True) -> Report:
        """The next message. Raises Died if the process ends or oversteps first."""
        used_before, ticks, ask_at = None, 0, FIRST_ASKED_SECONDS
        # It was waiting for the judge meanwhile, so its sleep is free. Its CPU time is not.
        self._looked += time.monotonic() - self._heard
        while True:
            report = self._report_within(TICK)
            if isinstance(report, Dying):
                raise Died(report.fault)
            now = self._heard = time.monotonic()
            if now - self._looked >= TICK:
                self._look(now)
            if report:
                return report
            self.give_way_if_late()
            if used_before is None:
                used_before = self.used  # a tick late, in the student's favour
            if self.used - used_before > seconds:
                raise Died(self._where_stuck() if blames else Fault("timeout"))
            # One that is running out of memory is left to, since that is its verdict.
            if self.used - used_before > ask_at and self._growth * seconds < SAFE_GROWTH_BYTES:
                ask_at *= 2
                self._ask_if_endless()
            # Counted in ticks, so that a machine that was frozen uses up only one.
            if (ticks := ticks + 1) * TICK > max(seconds * limits.WALL_FACTOR, START_SECONDS):
                raise SandboxFailure(
                    "A student's process got almost no time to run. Is the machine overloaded?"
                )

    def give_way_if_late(self) -> None:
        if self._give_way_at and time.monotonic() > self._give_way_at:
            raise TakingLong

    def _report_within(self, seconds: float) -> Report | None:
        until = time.monotonic() + seconds
        try:
            while not (report := take_report(self._received)):
                left = until - time.monotonic()
                if left <= 0 or (chunk := self._link.receive(left)) is None:
                    return None
                if not chunk:
                    raise Died(_fault_of_exit(self._link.end()))
                self._received += chunk
        except Garbled:
            raise Died(Fault("crash")) from None
        return report

    def _look(self, now: float) -> None:
        import psutil

        elapsed, self._looked = now - self._looked, now
        with suppress(psutil.NoSuchProcess):
            first = self._process is None
            self._process = self._process or psutil.Process(self._pid)
            cpu = sum(self._process.cpu_times()[:2])
            # A plain child's imports came before the work did.
            spent = min(cpu - self._cpu, elapsed) if first else cpu - self._cpu
            self._cpu = cpu
            resident = self._process.memory_info().rss
            self._growth = (resident - self._resident) / spent if spent else math.inf
            self._resident = resident
            # Only Linux tells a sleeper from a process that waits for the CPU or the disk.
            asleep = sys.platform != "linux" or self._process.status() in ASLEEP
            # A virtual machine that was paused may book the whole pause as CPU time.
            self.used += min(spent, MOST_PER_LOOK) or (min(elapsed, 2 * TICK) if asleep else 0)
        if limit := self._link.oversteps():
            raise Died(Fault(limit))

    def _ask_if_endless(self) -> None:
        """If it can prove so, it reports a time-out now. A lie would only harm itself."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGUSR2)

    def _where_stuck(self) -> Fault:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, Died):
                os.kill(self._pid, signal.SIGUSR1)
                if isinstance(report := self._report_within(LAST_WORDS_SECONDS), Dying):
                    report.fault.cause = "timeout"
                    return report.fault
        return Fault("timeout")


def _fault_of_exit(status: int) -> Fault:
    return Fault("crash") if status < 0 else Fault("exit")
