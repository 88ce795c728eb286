"""Handlers in processes.

Before it starts a thread, the worker forks a nursery, which forks a process for each slot in use. So handlers
need not be importable, and no process is forked while one of the worker's threads holds a lock.

The worker has two sockets for each process. The channel carries jobs and their endings. The lifeline leads to
the nursery, which writes the process's id on it, and later its exit status. When the worker's end closes, for
whatever reason, the nursery kills the process and all that it started.
"""
