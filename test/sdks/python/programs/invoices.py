"""The task `invoice`, declared with dataclasses and again with pydantic."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from leasehold import JobOptions, Task

DEFAULTS: JobOptions = {"priority": 5, "max_attempts": 3, "metadata": {"team": "billing"}}


@dataclass
class Line:
    sku: str
    count: int


@dataclass
class Invoice:
    id: UUID
    at: datetime
    amount: Decimal
    lines: list[Line]
    note: str | None = None


@dataclass
class Bill:
    id: UUID
    due: datetime
    amount: Decimal
    count: int


def declare(with_pydantic: bool) -> tuple[Task[Any, Any], Any, Any, Any]:
    """Gives the task, and the classes of a line, an invoice and a bill."""
    classes: tuple[Any, Any, Any] = (Line, Invoice, Bill)
    if with_pydantic:
        from pydantic import AwareDatetime, create_model

        line: Any = create_model("Line", sku=str, count=int)
        shared: dict[str, Any] = {"id": UUID, "amount": Decimal}
        classes = (
            line,
            create_model("Invoice", **shared, at=AwareDatetime, lines=list[line], note=(str | None, None)),
            create_model("Bill", **shared, due=AwareDatetime, count=int),
        )
    return Task("invoice", queue="work", payload=classes[1], result=classes[2], **DEFAULTS), *classes
