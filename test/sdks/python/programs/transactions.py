"""Each inserts an order and enqueues in one transaction, on its own kind of handle."""

from collections.abc import Callable
from typing import Any

INSERT = "insert into public.orders default values"

Enqueue = Callable[[Any], Any]


def in_transaction(order: dict[str, Any], enqueue: Enqueue) -> Any:
    handle: Any
    if order["handle"] == "psycopg":
        import psycopg

        handle, insert = psycopg.connect(order["databaseUrl"], row_factory=psycopg.rows.dict_row), INSERT
    else:
        from sqlalchemy import create_engine, orm

        handle, insert = orm.Session(create_engine(_through("psycopg", order))), _as_text(INSERT)
    with handle:
        handle.execute(insert)
        enqueued = enqueue(handle)
        (handle.commit if order["commit"] else handle.rollback)()
    return enqueued


async def in_async_transaction(order: dict[str, Any], enqueue: Enqueue) -> Any:
    handle: Any
    if order["handle"] == "psycopg":
        import psycopg

        handle, insert = await psycopg.AsyncConnection.connect(order["databaseUrl"]), INSERT
    else:
        from sqlalchemy import NullPool
        from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

        engine = create_async_engine(_through("asyncpg", order), poolclass=NullPool)
        handle, insert = AsyncSession(engine), _as_text(INSERT)
    async with handle:
        await handle.execute(insert)
        enqueued = await enqueue(handle)
        await (handle.commit if order["commit"] else handle.rollback)()
    return enqueued


def _through(driver: str, order: dict[str, Any]) -> str:
    return f"postgresql+{driver}://{order['databaseUrl'].partition('://')[2]}"


def _as_text(statement: str) -> Any:
    from sqlalchemy import text

    return text(statement)
