from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

from fastapi import FastAPI
from opentelemetry.instrumentation.fastapi import FastAPIInstrumentor
from pydantic import BaseModel
from tasks import CHARGE, Order
from telemetry import export_spans

from leasehold import AsyncLeasehold
from leasehold.tracing import tracing

export_spans("shop")
app = FastAPI()
FastAPIInstrumentor.instrument_app(app, exclude_spans=["receive", "send"])
client = AsyncLeasehold(middleware=[tracing()])


class Basket(BaseModel):
    email: str
    total: Decimal


@app.post("/orders", status_code=202)
async def place_order(basket: Basket) -> dict[str, str]:
    order = Order(id=uuid4(), email=basket.email, total=basket.total, placed_at=datetime.now(UTC))
    job = await client.enqueue(CHARGE, order)
    return {"order": str(order.id), "job": job.id}
