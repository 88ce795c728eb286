"""Enqueueing jobs and following them, for blocking and asyncio programs."""
