"""The C side of the line protocol answers exactly the requests that its grammar allows."""

import io
import json
import re
import subprocess

import pytest
from hypothesis import strategies as st

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder
from kemrank.cli.platforms.qemu import PROBE

ID = "lightsaber/ref/ntt"
MOST_CASES = 1024
PRODUCT = f"multiplier:{ID}:product"


@pytest.fixture(params=["plain", pytest.param("sanitized", marks=pytest.mark.long)])
def ask(request, native, monkeypatch):
    program = native.binary
    if request.param == "sanitized":
        subset = "-Dsets=lightsaber -Dbackends=ref -Dmultipliers=ntt"
        monkeypatch.setenv("KEMRANK_MESON_OPTIONS", subset)
        monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # A refusal just exits.
        flags = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
        program = Builder(toolchain.native(None, flags)).program(PROBE)

    def run(data, *arguments):
        """Whether it succeeded, and its replies."""
        done = subprocess.run([program, *arguments], input=data, capture_output=True, timeout=120)
        assert (done.returncode, done.stderr.count(b"\n")) in ((0, 0), (2, 1)), done.stderr
        return done.returncode == 0, [json.loads(line) for line in done.stdout.splitlines()]

    return run


def allowed(data, grammar):
    """Whether every line fits, and the lines before the first that does not."""
    lines = [line.removesuffix(b"\n").removesuffix(b"\r") for line in io.BytesIO(data)]
    for count, line in enumerate(lines):
        if not re.fullmatch(grammar.encode(), line):
            return False, lines[:count]
    return True, lines


def test_damaged_requests_for_answers(fuzz, native, ask):
    info = native.catalogue.sets["lightsaber"]
    sizes = (info.pk_bytes, info.sk_bytes, info.ct_bytes)
    pk, sk, ct = (f"(-|[0-9a-f]{{{2 * size}}})" for size in sizes)
    first, second = 2 * info.keygen_coin_bytes, 2 * info.encaps_coin_bytes
    grammar = f"keygen [0-9a-f]{{{first}}}|encaps {pk} [0-9a-f]{{{second}}}|decaps {ct} {sk}"
    short = f"keygen {'a' * first}\nencaps - {'7' * second}\r\ndecaps - -\n".encode()
    whole = f"encaps {'f' * 2 * info.pk_bytes} {'0' * second}".encode()
    tails = fuzz.text.map(lambda text: short.rstrip() + text.encode())

    @fuzz(100, fuzz.damaged_bytes(short) | tails | fuzz.damaged_bytes(whole) | st.just(short))
    def check(data):
        succeeded, replies = ask(data, "answer", ID)
        fits, lines = allowed(data, grammar)
        assert (succeeded, len(replies)) == (fits, len(lines))
        assert all(reply["status"] == 0 and "fault" not in reply for reply in replies)


def test_damaged_names_of_tasks(fuzz, native, ask):
    @fuzz(60, fuzz.damaged_bytes(f"{PRODUCT}\n{PRODUCT}".encode()))
    def check(data):
        succeeded, replies = ask(data, "compare", "2")
        fits, lines = allowed(data, "[ -~]*")
        assert succeeded == fits
        assert [each["failure"] is None for each in replies] == [
            line == PRODUCT.encode() for line in lines
        ]


def test_any_number_of_cases(fuzz, ask):
    words = fuzz.text.filter(lambda text: "\0" not in text)
    numbers = st.integers(-2, 9) | st.sampled_from([2**32 + 2, 2**64 + 2, 2 - 2**64])

    @fuzz(40, numbers.map(str) | words | words.map("2{}".format) | words.map("{}2".format))
    def check(word):
        succeeded, _ = ask(b"", "compare", word)
        number = int(word) if re.fullmatch("[0-9]{1,1000}", word) else 0
        assert succeeded == (2 <= number <= MOST_CASES)
