"""The event loop for calls. It runs on its own thread, so it also works inside another loop, as in a notebook."""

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
        """Run the works concurrently until all have finished, calling `meanwhile` periodically on this thread.

        On any exception here, Ctrl-C included, the calls in flight are first given time to finish and be stored.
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
        """Stop sending new calls. Call this only from the loop's own thread."""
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
