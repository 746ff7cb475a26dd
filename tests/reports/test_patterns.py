import pytest

from kemrank.errors import UsageError
from kemrank.reports.patterns import select

IDS = [
    "saber/ref/toom",
    "saber/neon/ntt",
    "saber/neon-sha3/ntt",
    "firesaber/neon/toom",
    "kyber512/neon/ntt",
    "keccak/neon",
]
FAMILIES = {"saber": "saber", "firesaber": "saber", "kyber512": "kyber"}


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        ([], [0, 1, 2, 3, 4, 5]),
        (["saber"], [0, 1, 2]),
        (["Saber/neon/"], [1]),
        (["*/neon*/ntt"], [1, 2, 4]),
        (["family:saber/neon"], [1, 3]),
        (["kyber*", "saber/ref", "kyber512"], [0, 4]),
        (["keccak/*/*"], [5]),
    ],
)
def test_selection(patterns, kept):
    assert select(patterns, IDS, FAMILIES) == [IDS[index] for index in kept]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("sabre", "no set matches 'sabre'; choose from saber, firesaber, kyber512, keccak"),
        ("saber/sve", "no back end of saber matches 'sve'; choose from ref, neon, neon-sha3"),
        ("saber/ref/ntt", "no multiplier of saber/ref matches 'ntt'; choose from toom"),
        ("family:ntru", "no family matches 'ntru'; choose from saber, kyber"),
        ("a/b/c/d", "too many parts"),
    ],
)
def test_each_pattern_must_match(pattern, message):
    with pytest.raises(UsageError, match=message):
        select(["kyber512", pattern], IDS, FAMILIES)
