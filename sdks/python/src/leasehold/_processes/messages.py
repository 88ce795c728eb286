"""Messages on a channel. Both ends are the same program, so they can be pickles."""

import asyncio
import pickle
import struct
from typing import Any, BinaryIO

_LENGTH = struct.Struct("!Q")


def pack(*message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def receive(channel: BinaryIO) -> Any:
    """None once the other end has closed."""
    try:
        (length,) = _LENGTH.unpack(channel.read(_LENGTH.size))
        return pickle.loads(channel.read(length))
    except (struct.error, pickle.UnpicklingError, EOFError, OSError):
        return None


async def receive_async(channel: asyncio.StreamReader) -> Any:
    """None once the other end has closed."""
    try:
        (length,) = _LENGTH.unpack(await channel.readexactly(_LENGTH.size))
        return pickle.loads(await channel.readexactly(length))
    except (pickle.UnpicklingError, EOFError, OSError):
        return None
