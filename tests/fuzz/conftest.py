"""Seeded fuzzing with Hypothesis. With --long, each property gets ten times as many cases."""

import copy
import unicodedata

import pytest
from hypothesis import HealthCheck, Phase, configuration, given, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from kemrank.cli.setup import paths
from kemrank.errors import UsageError

configuration.set_hypothesis_home_dir(paths.cache() / "hypothesis")

LONGER = 10
AWKWARD = [
    *"\0\n\r\t\x1b\"'\\,;|/.-+*[]{}=#%:\N{LINE SEPARATOR}\N{SUPERSCRIPT TWO}\N{NO-BREAK SPACE}İß",
    *("", "0", "-1", "1e999", "nan", "9" * 400, "9" * 5000, "\N{ARABIC-INDIC DIGIT THREE}", ".."),
]


class Fuzz:
    """Runs properties, and has the strategies that damage a valid input."""

    text = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=3).map("".join)
    scalars = st.one_of(
        text,
        st.none(),
        st.booleans(),
        st.floats(),
        st.integers(),
        st.sampled_from([0, 1, 1e-300, 1e300, 10**400]),
    )
    values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(text, scalars, max_size=2)

    def __init__(self, scale):
        self.scale = scale

    def __call__(self, cases, *strategies):
        """A decorator that runs its function at once, on that many cases."""
        options = settings(
            max_examples=cases * self.scale,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
        )
        return lambda check: seed(6)(options(given(*strategies)(check)))()

    @staticmethod
    def attempt(read, *arguments):
        """What `read` gives, or None if it refuses as it should: in one line of plain text."""
        try:
            return read(*arguments)
        except UsageError as error:
            kinds = set(map(unicodedata.category, str(error)))
            assert kinds and kinds.isdisjoint({"Cc", "Zl", "Zp"}), repr(str(error))
            return None

    @classmethod
    def damaged_bytes(cls, original):
        @st.composite
        def damage(draw):
            data = original
            for _ in range(draw(st.integers(1, 3))):
                start = draw(st.sampled_from(range(len(data) + 1)))
                end = start + draw(st.sampled_from([0, 1, 1, 2, 8, 40, len(data)]))
                piece = st.sampled_from([b"", data[start:end] * 2])
                new = draw(cls.text.map(str.encode) | st.binary(max_size=3) | piece)
                data = data[:start] + new + data[end:]
            return data

        return damage()

    @classmethod
    def damaged_tree(cls, original):
        """Lists and dicts with one member dropped, renamed, doubled, edited or replaced."""

        def places(node):
            keys = range(len(node)) if isinstance(node, list) else node
            for key in keys if isinstance(node, list | dict) else ():
                yield node, key
                yield from places(node[key])

        @st.composite
        def damage(draw):
            tree = copy.deepcopy(original)
            every = list(places(tree))
            node, key = every[draw(st.sampled_from(range(len(every))))]
            match draw(st.sampled_from(["replace", "edit", "borrow", "drop", "double"])):
                case "drop":
                    del node[key]
                case "double" if isinstance(node, list):
                    node.append(node[key])
                case "double":
                    node[draw(cls.text)] = node[key]
                case "borrow":
                    other, place = every[draw(st.sampled_from(range(len(every))))]
                    node[key] = copy.deepcopy(other[place])
                case "edit" if isinstance(node[key], str):
                    node[key] += draw(cls.text)
                case _:
                    node[key] = draw(cls.values)
            return tree

        return damage()


@pytest.fixture
def fuzz(request, monkeypatch):
    # Hypothesis would draw on constants from whatever modules earlier tests have loaded, and then
    # the seed would not decide the cases.
    monkeypatch.setattr(providers, "_get_local_constants", lambda: providers._local_constants)
    return Fuzz(LONGER if request.config.getoption("--long") else 1)
