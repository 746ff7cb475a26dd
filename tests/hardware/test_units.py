"""Single instructions against their definitions, at the values that random keys seldom reach."""

import hashlib
import random

import pytest

from kemrank.hardware import driver
from kemrank.hardware.interface import PK, RAM, SK

Q = 3329


def pack(values, width):
    return sum(value << width * i for i, value in enumerate(values)).to_bytes(32 * width, "little")


@pytest.fixture
def answers(assembled, with_programs):
    """What a program leaves at the start of `sk`, for each input in `pk`."""

    def run(text, inputs, length):
        text = f"takes pk\ninput a, b\nwork w, x\noutput o\n{text}\ngives sk[:{length}]"
        with with_programs([assembled(text)]).power_on() as bus:
            for data in inputs:
                bus.transfer(RAM + PK, data)
                driver.start(bus, 0)
                assert bus.wait(5000)
                yield bus.transfer(source=RAM + SK, length=length).data

    return run


def converter(source, target):
    """a - intt(ntt(a)) + a is a."""
    check = ".check" if source == 12 else ""
    return (
        f"unpack{check} a, pk[:{32 * source}], {source}\nntt w, a\nintt.sub w, a\nadd w, a -> o\n"
        f"pack sk[:{32 * target}], o, {target}"
    )


def in_polynomials(count):
    return [[(first + i) % count for i in range(256)] for first in range(0, count, 256)]


@pytest.mark.parametrize("width", [1, 4, 5, 10, 11])
def test_compression_and_decompression_of_every_value(answers, width):
    plain, small = in_polynomials(Q), in_polynomials(2**width)
    found = answers(converter(12, width), [pack(each, 12) for each in plain], 32 * width)
    assert list(found) == [
        pack([((x << width) + Q // 2) // Q % 2**width for x in each], width) for each in plain
    ]
    found = answers(converter(width, 12), [pack(each, width) for each in small], 384)
    assert list(found) == [
        pack([(Q * y + 2 ** (width - 1)) >> width for y in each], 12) for each in small
    ]


def test_a_product_takes_any_twelve_bits(answers):
    """The transform of a constant c is (c, 0) in every pair, so the product scales by c."""
    rng = random.Random(1)
    scales = [0, 1, Q - 1, Q - 2, 2048, *rng.sample(range(Q), 5)]
    cases = [(c, row) for c in scales for row in in_polynomials(4096)[::-3]]
    text = (
        "unpack.check a, pk[:384], 12\nunpack b, pk[384:768], 12\n"
        "ntt.twin w, a\ndot x, b, w -> o\npack sk[:384], o, 12"
    )
    found = answers(text, [pack([c], 12) + pack(row, 12) for c, row in cases], 384)
    assert list(found) == [pack([c * x % Q for x in row], 12) for c, row in cases]


@pytest.mark.parametrize(
    ("function", "rate"), [("sha3_256", 17), ("sha3_512", 9), ("shake256", 17), ("shake128", 15)]
)
def test_hashes_around_the_end_of_a_block(answers, function, rate):
    data = random.Random(2).randbytes(512)
    cases = [
        (words, suffix) for words in (1, rate - 1, rate, rate + 1) for suffix in (b"", b"\1\17")
    ]
    text = "\n".join(
        f"finish {function}, pk[:{8 * words}], {', '.join(map(str, suffix))}\n"
        f"digest sk[{32 * i}:{32 * i + 32}]"
        for i, (words, suffix) in enumerate(cases)
    )
    hashes = [hashlib.new(function, data[: 8 * words] + suffix) for words, suffix in cases]
    wanted = b"".join(h.digest(32) if "shake" in function else h.digest()[:32] for h in hashes)
    assert list(answers(text, [data], len(wanted))) == [wanted]
