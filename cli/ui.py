"""Progress and warnings, all on standard error."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

Advance = Callable[[int], None]
"""Reports that so many more steps are done."""

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def note(message: str) -> None:
    console.print(message)


def warn(message: str) -> None:
    console.print(f"warning: {message}", style="yellow")


@contextmanager
def progress(title: str, total: int) -> Iterator[Advance]:
    """A progress bar on a terminal, and one line elsewhere."""
    if not console.is_terminal:
        note(f"{title} ...")
        yield lambda steps: None
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(title, total=total)
        yield lambda steps: bars.advance(task, steps)


@contextmanager
def late_progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Like `progress`, for work that tells (done, total) itself. No work shows nothing."""
    with ExitStack() as stack:
        advance: Advance | None = None
        shown = 0

        def update(done: int, total: int) -> None:
            nonlocal advance, shown
            if advance is None and total > 1:
                advance = stack.enter_context(progress(title, total))
            if advance is not None:
                advance(done - shown)
                shown = done

        yield update
