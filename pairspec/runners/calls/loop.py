"""The event loop that calls run on. It has a thread of its own, so it works where another loop is running."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import wait
from threading import Thread

from pairspec.runners.calls.queue import Work

_POLL = 0.05


class CallLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._works: Sequence[Work] = ()

    def run(self, works: Sequence[Work], meanwhile: Callable[[], None]) -> None:
        """Run them side by side, to the end. `meanwhile` is called now and then on this thread.

        Whatever is raised here, Ctrl-C included, first lets the calls in flight arrive and be stored.
        """
        self._works = works
        finished = asyncio.run_coroutine_threadsafe(self._run_all(), self._loop)
        raised: BaseException | None = None
        while not finished.done():
            try:
                if wait([finished], timeout=_POLL).not_done and raised is None:
                    meanwhile()
            except BaseException as error:
                raised = error
                self._loop.call_soon_threadsafe(self.interrupt)
        finished.result()
        if raised:
            raise raised

    def interrupt(self) -> None:
        """Send nothing more. Only for the loop's own thread."""
        for work in self._works:
            work.interrupt()

    async def _run_all(self) -> None:
        async def run_one(work: Work) -> None:
            try:
                await work.run()
            except Exception:
                self.interrupt()
                raise

        for outcome in await asyncio.gather(*map(run_one, self._works), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def close(self, closings: Sequence[Callable[[], Awaitable[None]]]) -> None:
        async def close_all() -> None:
            for close in closings:
                await close()

        try:
            asyncio.run_coroutine_threadsafe(close_all(), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
