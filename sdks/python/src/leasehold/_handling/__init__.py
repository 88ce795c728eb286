"""Running a handler, as threads, event loops, processes and test queues all do."""
