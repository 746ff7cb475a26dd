"""Suite files and patterns: each selects among what exists, or is refused in one line."""

import json
import tomllib
from itertools import product

import pytest
from hypothesis import strategies as st

from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.selection import suite_file
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports import patterns

FAMILIES = {"kyber512": "kyber", "kyber512-90s": "kyber", "saber": "saber", "firesaber": "saber"}
IDS = list(map("/".join, product(FAMILIES, ["ref", "neon", "neon-aes"], ["ntt", "toom"])))
SUITE = """
format = 1
measure = ["schemes", "kernels"]
sets = ["family:saber", "ml-kem-*"]
backends = "ref"
operations = ["encaps"]
seconds = 2.5
multipliers = { saber = ["ntt"] }
builds = [{ cc = "cc", cflags = ["-O2"] }]

[[implementations]]
name = "plain"
set = "lightsaber"
path = "plain"
sources = ["*.c"]
cflags = "-DA=1"
"""


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(as_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    if value is None:
        return "1979-05-27"  # TOML has no null, and JSON no dates.
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def as_pairs(table):
    return [f"{as_toml(key)} = {as_toml(value)}" for key, value in table.items()]


def test_a_damaged_suite_file(fuzz, tmp_path):
    (native,) = registry.create(["native"], BuildOptions())
    file, catalogue = tmp_path / "suite.toml", native.catalogue
    (tmp_path / "plain").symlink_to(paths.SOURCES / "examples" / "plain-saber")

    def select(data):
        file.write_bytes(data)
        suite = suite_file.load(file)
        suite.verify([catalogue])
        return suite.tasks(catalogue)

    assert select(SUITE.encode())
    trees = fuzz.damaged_tree(tomllib.loads(SUITE))
    written = trees.map(lambda tree: "\n".join(as_pairs(tree)).encode())

    @fuzz(120, written | fuzz.damaged_bytes(SUITE.encode()))
    def check(data):
        tasks = fuzz.attempt(select, data)
        assert tasks is None or set() < set(tasks) <= set(catalogue.tasks)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('path = "plain"', 'path = "\\u0000"', "null"),
        ('path = "plain"', 'path = "loop"', "loop"),
        ("2.5", "9" * 5000, "over the limit"),
    ],
    ids=["null", "loop", "long number"],
)
def test_what_python_itself_rejects_in_a_suite_file(tmp_path, right, wrong, cause):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "suite.toml").write_text(SUITE.replace(right, wrong))
    with pytest.raises(UsageError, match=cause):
        suite_file.load(tmp_path / "suite.toml")


def test_any_pattern_selects_some_ids_or_is_refused(fuzz):
    pieces = ["*", "?", "[", "]", "[!", "-", "/", "family:", "saber", "neon", "k", "z-a", "\\"]

    @fuzz(200, st.lists(st.sampled_from(pieces) | fuzz.text, max_size=6).map("".join))
    def check(pattern):
        found = fuzz.attempt(patterns.select, [pattern], IDS, FAMILIES)
        assert found is None or [] != found == [name for name in IDS if name in found]


def test_a_pattern_matches_whole_parts(fuzz):
    @fuzz(100, st.sampled_from(IDS), st.lists(st.booleans(), min_size=1, max_size=3), st.booleans())
    def check(name, named, upper):
        parts = [part if keep else "*" for part, keep in zip(name.split("/"), named, strict=False)]
        wanted = [
            other
            for other in IDS
            if all(a in ("*", b) for a, b in zip(parts, other.split("/"), strict=False))
        ]
        pattern = "/".join(parts)
        assert patterns.select([pattern.upper() if upper else pattern], IDS, FAMILIES) == wanted
