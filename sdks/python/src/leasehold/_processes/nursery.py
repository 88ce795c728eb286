"""The process that forks the handlers' processes, and outlives the worker just long enough to kill them."""

import contextlib
import os
import selectors
import signal
import socket
import traceback
import warnings
from collections.abc import Callable

from .. import _forks
from .._handling.handlers import Handlers
from .child import Child
from .family import kill_family


def start_nursery(handlers: Handlers) -> tuple[int, socket.socket]:
    """Gives its process id, and the socket on which it takes each new process's channel and lifeline."""
    ours, theirs = socket.socketpair()
    _forks.keep_from_children(ours)
    with theirs:
        return _fork(lambda: _Nursery(theirs, handlers).serve()), ours


def _fork(main: Callable[[], None]) -> int:
    _forks.flush_output()
    # The warning is about threads. The application's own are no worse off than under any prefork server.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if pid:
        return pid
    status = 1
    try:
        # A deploy's signal is the worker's to act on. Unlike SIG_IGN, a handler is not passed on by `exec`.
        for number in _forks.STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        os.setsid()
        main()
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        _forks.flush_output()
        os._exit(status)


class _Nursery:
    def __init__(self, orders: socket.socket, handlers: Handlers) -> None:
        self._orders = orders
        self._handlers = handlers
        self._lifelines: dict[int, socket.socket] = {}
        self._selector = selectors.PollSelector()
        self._deaths, self._alarm = socket.socketpair()

    def serve(self) -> None:
        self._alarm.setblocking(False)
        signal.set_wakeup_fd(self._alarm.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._selector.register(self._orders, selectors.EVENT_READ)
        self._selector.register(self._deaths, selectors.EVENT_READ)
        try:
            while True:
                for key, _ in self._selector.select():
                    if key.fileobj is self._deaths:
                        self._deaths.recv(4096)
                        self._reap()
                    elif key.fileobj is not self._orders:
                        self._cut(key.data)
                    elif not self._take_order():
                        return
        finally:
            for pid in self._lifelines:
                self._cut(pid)
            for pid in self._lifelines:
                os.waitpid(pid, 0)
            self._close()

    def _take_order(self) -> bool:
        """False once the worker is gone."""
        order, descriptors, _, _ = socket.recv_fds(self._orders, 1, 2)
        with contextlib.ExitStack() as opened:
            sockets = [opened.enter_context(socket.socket(fileno=each)) for each in descriptors]
            # If there is no room for a process or its sockets, closing them tells the worker.
            with contextlib.suppress(OSError, ValueError):
                channel, lifeline = sockets
                pid = _fork(lambda: self._become_child(channel, lifeline))
                self._lifelines[pid] = lifeline = socket.socket(fileno=lifeline.detach())
                self._selector.register(lifeline, selectors.EVENT_READ, pid)
                lifeline.sendall(b"%d\n" % pid)
        return bool(order)

    def _become_child(self, channel: socket.socket, lifeline: socket.socket) -> None:
        self._close()
        lifeline.close()
        channel.set_inheritable(False)
        channel.setblocking(True)
        Child(channel, self._handlers).serve()

    def _close(self) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for each in (self._orders, self._deaths, self._alarm, *self._lifelines.values()):
            each.close()

    def _cut(self, pid: int) -> None:
        if pid in self._lifelines and self._lifelines[pid] in self._selector.get_map():
            self._selector.unregister(self._lifelines[pid])
            kill_family(pid)
            # It may not lead a session yet.
            os.kill(pid, signal.SIGKILL)

    def _reap(self) -> None:
        while self._lifelines:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if not pid:
                return
            with self._lifelines.pop(pid) as lifeline:
                if lifeline in self._selector.get_map():
                    self._selector.unregister(lifeline)
                    kill_family(pid)
                with contextlib.suppress(OSError):
                    lifeline.sendall(b"%d\n" % os.waitstatus_to_exitcode(status))
