"""A proxy on loopback that makes a local server as slow to reach as a distant one."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

_LOOPBACK = "127.0.0.1"


@contextmanager
def slow_link(port: int, seconds: float) -> Iterator[int]:
    """Gives a port that leads to `port`. What a client sends arrives so much later, however many packets it takes."""

    async def join(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection(_LOOPBACK, port)
        await asyncio.gather(_carry(from_client, to_server, seconds), _carry(from_server, to_client, 0))

    with closing(asyncio.new_event_loop()) as loop:
        server = loop.run_until_complete(asyncio.start_server(join, _LOOPBACK, 0))
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()


async def _carry(source: asyncio.StreamReader, destination: asyncio.StreamWriter, seconds: float) -> None:
    later = asyncio.get_running_loop().call_later
    while data := await source.read(65536):
        later(seconds, destination.write, data)
    later(seconds, destination.close)
