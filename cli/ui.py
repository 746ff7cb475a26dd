"""Progress and warnings, all on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

Advance = Callable[[int], None]
"""Reports that so many more steps are done."""

LINE_SECONDS = 15.0
"""Between lines of progress, where there is no terminal."""
_FEW_STEPS = 4

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def note(message: str) -> None:
    console.print(message)


def warn(message: str) -> None:
    console.print(f"warning: {message}", style="yellow")


def _lines(title: str, total: int) -> Advance:
    note(f"{title} ..." if total <= 1 else f"{title} (0/{total}) ...")
    start = said = time.monotonic()
    done = 0

    def advance(steps: int) -> None:
        nonlocal done, said
        done, now = done + steps, time.monotonic()
        if 0 < done < total and now - said >= LINE_SECONDS:
            left = timedelta(seconds=round((now - start) * (total - done) / done))
            note(f"{title} ({done}/{total}), about {left} left")
            said = now

    return advance


@contextmanager
def progress(title: str, total: int) -> Iterator[Advance]:
    """A count and the time left: in a bar on a terminal, and elsewhere in occasional lines."""
    if not console.is_terminal:
        yield _lines(title, total)
        return
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=600,
    )
    with bars:
        task = bars.add_task(title, total=total)
        yield lambda steps: bars.advance(task, steps)


@contextmanager
def late_progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Like `progress`, for work that tells (done, total) itself. A few steps show nothing."""
    with ExitStack() as stack:
        advance: Advance | None = None
        shown = 0

        def update(done: int, total: int) -> None:
            nonlocal advance, shown
            if advance is None and total > _FEW_STEPS:
                advance = stack.enter_context(progress(title, total))
            if advance is not None:
                advance(done - shown)
                shown = done

        yield update
