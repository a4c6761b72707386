"""The server's side of the warm protocol (see docs/design.md), which warm.py and preload.py share."""

import gc
import os
import sys

CONTROL_FD = 3


def receive(length: int) -> bytes:
    """Reads `length` bytes from the judge, and exits if the judge has closed the socket."""
    received = b""
    while len(received) < length:
        received += os.read(CONTROL_FD, length - len(received)) or os._exit(0)
    return received


def freeze_heap() -> None:
    """Makes the garbage collector skip the server's objects, so that a child does not copy all of their pages."""
    gc.collect()
    gc.freeze()


def serve(max_cases: int) -> "list[str]":
    """Forks once for each case. It returns only in a child, with the arguments of that child's case."""
    os.write(CONTROL_FD, b"ready %d\n" % max_cases)
    while True:
        arguments = receive(int(receive(8))).split(b"\0")[:-1]
        child = os.fork()
        if not child:
            os.close(CONTROL_FD)
            return [os.fsdecode(argument) for argument in arguments]
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            has_leftovers = True
        except ChildProcessError:
            has_leftovers = False
        peak_kib = usage.ru_maxrss >> (10 if sys.platform == "darwin" else 0)
        cpu_microseconds = (usage.ru_utime + usage.ru_stime) * 1e6
        os.write(CONTROL_FD, b"done %d %d %d %d\n" % (status, peak_kib, has_leftovers, cpu_microseconds))
