"""The harness in a browser, behind the interface of a program. relay.js is the other end."""

import itertools
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from kemrank.cli.checks.probe import PATIENCE, Probe
from kemrank.cli.hosts.child import ChildError, Reply
from kemrank.cli.wasm import headless, tools
from kemrank.cli.wasm.server import serve

_POLL_SECONDS = 0.1
_HEARTBEAT_SECONDS = 2.0
SILENCE_SECONDS = 60.0
"""A page that asks for nothing this long has crashed, or has not loaded."""


class _Page:
    """One browser process, which shows the relay."""

    def __init__(self, program: tools.Program, folder: Path) -> None:
        self.name = program.name
        self.commands: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self.events: dict[int, SimpleQueue[Reply]] = {}
        self.numbers = itertools.count()
        self.heard = time.monotonic()
        with ExitStack() as stack:
            address = stack.enter_context(serve(folder, self._post))
            relay = f"{address}harness/relay.html"
            self.browser = stack.enter_context(headless.launch(program, relay))
            self.close = stack.pop_all().close

    def _post(self, name: str, body: Any) -> object:
        self.heard = time.monotonic()
        if name == "events":
            for event in body["events"]:
                self.events[body["job"]].put(event)
            return {}
        try:
            return self.commands.get(timeout=_HEARTBEAT_SECONDS)
        except Empty:
            return {}

    def fault(self) -> str | None:
        if (status := self.browser.process.poll()) is not None:
            if status < 0:
                return f"lost {self.name}, which crashed with signal {-status}"
            return (
                f"lost {self.name}, which exited with status {status}: {self.browser.last_words()}"
            )
        if time.monotonic() - self.heard > SILENCE_SECONDS:
            return f"lost {self.name}, whose page was silent for {SILENCE_SECONDS:g} s"
        return None

    def replies(
        self, words: Sequence[str], lines: Iterable[str], patience: float, cancel: Event
    ) -> Iterator[Reply]:
        job = next(self.numbers)
        events = self.events[job] = SimpleQueue()
        self.commands.put({"job": job, "words": list(words), "lines": list(lines)})
        deadline = time.monotonic() + patience
        try:
            while not cancel.is_set():
                try:
                    event = events.get(timeout=_POLL_SECONDS)
                except Empty:
                    if fault := self.fault():
                        raise ChildError(fault) from None
                    if time.monotonic() > deadline:
                        raise ChildError(f"hung: no output for {patience:g} s") from None
                    continue
                if "error" in event:
                    raise ChildError(f"threw {event['error']}")
                if "ended" in event:
                    return
                yield event["reply"]
                deadline = time.monotonic() + patience
            raise ChildError("cancelled")
        finally:
            self.commands.put({"job": job})  # Stops its worker, if that still runs.


class Browsers:
    """Starts a browser when one is needed, and closes it when none is."""

    def __init__(self, program: tools.Program, folder: Path) -> None:
        self.program, self.folder = program, folder
        self._lock = threading.Lock()
        self._users = 0
        self._pages: list[_Page] = []

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Within this, commands share a browser. Outside, each has its own."""
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                while self._pages and not self._users:
                    self._pages.pop().close()

    def replies(
        self, words: Sequence[str], lines: Iterable[str], patience: float, cancel: Event
    ) -> Generator[Reply, None, None]:
        with self.kept_open():
            with self._lock:
                if not self._pages or self._pages[-1].fault():
                    self._pages.append(_Page(self.program, self.folder))
                page = self._pages[-1]
            yield from page.replies(words, lines, patience, cancel)


@dataclass(frozen=True)
class BrowserProbe(Probe):
    """Its `command` only names it in messages."""

    browsers: Browsers = field(kw_only=True)

    def ask(
        self,
        arguments: Sequence[str],
        lines: Iterable[str] = (),
        cancel: Event | None = None,
        patience: float | None = None,
    ) -> closing[Generator[Reply, None, None]]:
        replies = self.browsers.replies(arguments, lines, patience or PATIENCE, cancel or Event())
        return closing(replies)
