import contextlib
import os
import signal
from pathlib import Path

# A family that keeps forking can outrun one pass.
_MOST_PASSES = 5


def kill_family(leader: int) -> None:
    """Kills a session's leader and what it started. Without /proc, that is only its process group."""
    killed: set[int] = set()
    for _ in range(_MOST_PASSES):
        # Listed first, since the death of a parent cuts the link to a child that has a session of its own.
        members = _family_of(leader) - killed - {os.getpid()}
        for pid in members:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        if not members:
            break
        killed |= members
    with contextlib.suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


def _family_of(leader: int) -> set[int]:
    children: dict[int, list[int]] = {}
    found: list[int] = []
    for status in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, ValueError):
            # The name before these fields is in parentheses, and may hold anything.
            _, parent, _, session, *_ = (status / "stat").read_bytes().rpartition(b")")[2].split()
            children.setdefault(int(parent), []).append(int(status.name))
            if int(session) == leader:
                found.append(int(status.name))
    for pid in found:
        found += children.pop(pid, ())
    return set(found)
