"""The worker.

Its keeper claims, renews and reports on an event loop in a thread of its own, where no code of the
application's runs. Handlers run elsewhere, so one that blocks costs no lease.
"""
