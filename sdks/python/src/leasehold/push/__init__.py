"""For a queue that pushes its jobs: checks deliveries, and serves a worker's handlers over HTTP."""

from ._answers import Answer
from ._receiver import Receiver
from ._verifier import Delivery, InvalidDelivery, Verifier

__all__ = ["Answer", "Delivery", "InvalidDelivery", "Receiver", "Verifier"]
