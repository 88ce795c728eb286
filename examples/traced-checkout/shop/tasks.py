"""The tasks that the web application and the workers share. charger/main.go declares the same two."""

from datetime import datetime
from decimal import Decimal
from uuid import UUID

from pydantic import BaseModel

from leasehold import Task


class Order(BaseModel):
    id: UUID
    email: str
    total: Decimal
    placed_at: datetime


CHARGE = Task("charge", queue="payments", payload=Order, max_attempts=5)
SEND_RECEIPT = Task("send-receipt", queue="emails", payload=Order, result=str)
