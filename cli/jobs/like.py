"""`run --like`: repeats the run of a results file, and says what differs.

The file may be a stranger's. Its values reach the parser only as the values of known options, and
never a shell. Whatever could make this machine run or reach something needs the user's own word.
"""

import argparse
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.builder import VARIABLE
from kemrank.cli.jobs import request, run_options, runner
from kemrank.cli.jobs.request import SUITE
from kemrank.cli.platforms.ssh import PREFIX
from kemrank.cli.selection import toml_file
from kemrank.cli.selection.suites import SUITES
from kemrank.errors import UsageError
from kemrank.manifest import library
from kemrank.manifest.contents import KECCAK
from kemrank.manifest.ring import names_a_ring
from kemrank.reports.rank import differences
from kemrank.reports.read import store
from kemrank.reports.render import changes, one_line
from kemrank.reports.results import Request, Results

Options = dict[str, list[str]]

POWERFUL = ("cc", "cflags", "sudo")
"""A compiler's flags can load a plug-in, so they are as good as a program."""
POWERFUL_TABLES = ("builds", "implementations")
"""Of a suite file."""
NOT_REPEATED = ("label", *request.UNRECORDED)
"""A label would put another machine's name on this one's figures."""


def _typed(words: Sequence[str]) -> set[str]:
    """The names of the arguments among the user's words, even if they give the default."""
    parser, actions = run_options.Parser(), request.actions()
    parser.set_defaults(**{action.dest: None for action in actions.values()})
    given = vars(parser.parse_args(words))
    return {name for name, action in actions.items() if given[action.dest] is not None}


def _words(options: Mapping[str, Sequence[str]]) -> list[str]:
    """Each value is joined to its option, so none can pass for another option."""
    words = []
    for name, values in options.items():
        if name != SUITE:
            words += [f"--{name}={value}" for value in values] or [f"--{name}"]
    return words


def _guessed(results: Results) -> Request:
    """As much as results show of a request that they do not record."""
    options = {
        SUITE: [results.suite],
        "platform": list(dict.fromkeys(run.platform for run in results.runs)),
    }
    ours = library.load().sets
    timed = dict.fromkeys(row.id.set for run in results.runs for row in run.rows)
    names = [name for name in timed if name in (*ours, KECCAK) or names_a_ring(name)]
    if names and set(names) - {KECCAK} != ours.keys():
        options["only"] = names
    if any(run.coins == "shake" for run in results.runs):
        options["coins"] = ["shake"]
    return Request(command=[], options=options)


def _verify(options: Options, suite_text: str | None, tuning_text: str | None) -> None:
    """A file that it names is only ever its recorded text, and never one of this machine."""
    actions = request.actions()
    for name, values in options.items():
        if name not in actions:
            raise UsageError(f"it used --{name:.40}, which this kemrank lacks; update kemrank")
        if any("\0" in value for value in values):
            raise UsageError(f"its {name} holds a null character")
        if actions[name].type is Path and (name != "tuning" or tuning_text is None):
            raise UsageError(f"it does not hold the file of --{name}; give that yourself")
    if SUITE in options and len(options[SUITE]) != 1:
        raise UsageError("it does not name one suite; give SUITE yourself")
    if SUITE in options and suite_text is None and options[SUITE][0] not in SUITES:
        raise UsageError(
            f"it does not hold the text of its suite {options[SUITE][0]!r:.80}; give that as SUITE"
        )


def _powers(options: Options, suite_text: str | None, meson: str) -> Iterator[str]:
    """What could run a program or reach a host of the file's choosing."""
    yield from map(shlex.quote, _words({n: v for n, v in options.items() if n in POWERFUL}))
    for platform in options.get("platform", ()):
        if platform.startswith(PREFIX):
            yield shlex.quote(f"--platform={platform}")
    if meson:
        yield f"{VARIABLE}={shlex.quote(meson)}"
    try:
        suite = toml_file.read(Path(SUITE), suite_text or "")
    except UsageError as error:
        raise UsageError(f"its suite's text: {error}") from None
    yield from (f"a suite with {key} = {suite[key]}" for key in POWERFUL_TABLES if suite.get(key))


def _follow(args: argparse.Namespace, asked: Request) -> Options:
    """Puts into `args` what the user left open, and gives that."""
    typed = _typed(args.typed[1:])
    options = {n: v for n, v in asked.options.items() if n not in (*typed, *NOT_REPEATED)}
    suite_text = asked.suite_text if SUITE in options else None
    tuning_text = asked.tuning_text if "tuning" in options else None
    meson = "" if VARIABLE in os.environ else asked.meson_options
    _verify(options, suite_text, tuning_text)
    if "\0" in meson:
        raise UsageError(f"its {VARIABLE} holds a null character")
    if (powers := list(_powers(options, suite_text, meson))) and not args.trust:
        raise UsageError(
            f"it could run programs or reach hosts through {' and '.join(powers)}; "
            "give your own in their place, or add --trust to use these"
        )
    repeated, actions = vars(run_options.Parser().parse_args(_words(options))), request.actions()
    for name, values in options.items():
        dest = actions[name].dest
        setattr(args, dest, values[0] if name == SUITE else repeated[dest])
    args.suite_text, args.tuning_text = suite_text, tuning_text
    if meson:
        os.environ[VARIABLE] = meson
    return options


def repeat(args: argparse.Namespace) -> int:
    path = store.file_of(args.like)
    if path.suffix.lower() == ".csv":
        raise UsageError(f"{path}: CSV does not say how it was made; give the run's results.json")
    old = store.load(path)
    try:
        if not old.runs:
            raise UsageError("it holds no run")
        before = differences.series_of(old)
        options = _follow(args, old.request or _guessed(old))
    except UsageError as error:
        raise UsageError(f"--like {path}: {error}") from None
    if not old.request:
        ui.warn(
            f"{path} does not record its command, so only its suite, platforms, sets and coins are "
            "repeated; add any other options yourself"
        )
    ui.note(one_line(f"Repeating: run {shlex.join([*options.get(SUITE, ()), *_words(options)])}"))
    folder, failed = runner.measure(args)
    print(changes.describe_repeat(differences.between(old, before, folder.results), str(path)))
    print(f"Report: {folder.path / 'report.html'}")
    return int(failed)
