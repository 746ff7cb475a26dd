"""Any ring: how people write one, the generator's proofs, and the products that it writes."""

import random
import re
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest

from codegen.recipe import RecipeError
from manifest import library, ring
from manifest.contents import Contents
from polymul.general.generate import method
from polymul.general.generate.arithmetic import Body, Bounded, Value

BACKENDS = library.load().backends
SNTRUP = "x^761-x-1_mod_4591"


@pytest.mark.parametrize(
    "text",
    [
        *(SNTRUP, "x^761-x-1 mod 4591", " X**761 - X - 1 (mod 4591) ", "x^761-x-1,modulo 4,591"),
        *("x⁷⁶¹ \N{MINUS SIGN} x \N{EN DASH} 1\N{NO-BREAK SPACE}mod 4591", "1+x-x^761 mod q=4591"),
        *(r"$x^{761}-x-1 \pmod{4591}$", "Z_4591[x]/(x^761 - x - 1)", "x^761-1*x^1-x^0 mod 4591"),
    ],
)
def test_a_ring_reads_as_people_write_it(text):
    found = ring.parse(text)
    assert (found.name, found.n, found.q, found.tail) == (SNTRUP, 761, 4591, ((0, 1), (1, 1)))


@pytest.mark.parametrize(
    ("text", "small", "cause"),
    [
        ("x^761-x-1", None, "a polynomial in x and a modulus"),
        ("", None, "a polynomial in x and a modulus"),
        ("x^2049+1 mod 3", None, "from 1 to 2048"),
        ("1 mod 3", None, "the degree 0"),
        ("x^76 1+1 mod 3", None, "space within a number"),
        ("x^8+x^4+x+1 mod 3", None, "the most is 3"),
        ("x^8+2x+1 mod 3", None, "the coefficient 2"),
        ("x^8+x^8 mod 3", None, "x^8 twice"),
        ("x^8+y mod 3", None, "no term"),
        ("x^8++1 mod 3", None, "no term"),
        ("x^8+1 mod 2^17", None, "up to 2^16"),
        ("x^8+1 mod 9^999999999999", None, "up to 2^16"),
        ("x^8+1 mod 32769", None, "below 2^15"),
        ("x^8+1 mod 12", None, "power of two"),
        ("x^8+1 mod 1", None, "above 1"),
        ("x^8+1 mod -3", None, "write a number"),
        ("x^8+1 mod 17", 9, "from 1 to 8"),
        ("x^8+1 mod 17", 0, "from 1 to 8"),
        ("x^8+1 mod " + "1" * 200, None, "200 characters"),
    ],
)
def test_a_bad_ring_gets_its_cause(text, small, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        ring.parse(text, small)


@pytest.mark.parametrize(
    ("text", "multiplier", "cause"),
    [
        ("x^64+1 mod 2^14", "toom:T4.S16", "loses 3 bits of 2 spare"),
        ("x^96+1 mod 4593", "tmvp:T3.S32", "divides by 3"),
        ("x^96+x mod 17", "tmvp:T3.S32", "constant term"),
        ("x^64+1 mod 257 small 100", "ntt:P7681.R4.S16", "would overflow"),
        ("x^96-x^48+1 mod 3457", "ntt:P3457.R3.R2.S16", "even first radix"),
        ("x^2048+1 mod 17", "toom:K5.K5.K5.K3.S8", "the most is 65536"),
    ],
)
def test_a_recipe_that_could_go_wrong_is_refused(text, multiplier, cause):
    strategy, _, recipe = multiplier.partition(":")
    with pytest.raises(RecipeError, match=cause):
        method.describe(strategy, ring.parse(text), BACKENDS["neon"], recipe)


@pytest.mark.parametrize(
    ("text", "length"), [("x^768-x^384+1 mod 3457", 768), ("x^761-x-1 mod 4591 small 1", 1632)]
)
def test_the_ntt_uses_q_where_it_has_the_roots(text, length):
    wanted = ring.parse(text)
    prime, *numbers = next(method.candidates("ntt", wanted, BACKENDS["neon"])).split(".")
    assert prime == f"P{wanted.q}"
    assert np.prod([int(word[1:]) for word in numbers]) == length


@pytest.mark.parametrize("modulus", [3, 17, 257, 4591, 16385, 21845, 32749, 32767])
def test_the_bounds_of_reductions_hold_for_every_value(modulus):
    def rounded(x, bits):
        return (x + (1 << bits >> 1)) >> bits

    for bound in (modulus - 1, 2**15):
        x, body = np.arange(-bound, min(bound, 2**15 - 1) + 1), Body()
        reduced = Bounded(body, modulus).reduce(Value("x", bound))
        for ratio, bits in re.findall(r"kr_quotient\(x, (\d+), (\d+)\)", "".join(body.lines)):
            quotients = rounded(rounded(x * int(ratio), 15), int(bits))
            assert abs(x - quotients * modulus).max() <= reduced.bound <= modulus // 2 + 2
        for factor in (1, modulus // 3 + 1, modulus // 2):
            body = Body()
            product = Bounded(body, modulus).barrett(factor, Value("x", bound))
            signed = factor - modulus * (factor > modulus // 2)
            (ratio,) = list(body.factors)[-1]
            assert abs(x * signed - rounded(x * ratio, 15) * modulus).max() <= product.bound
            assert product.bound < modulus


def draw_ring(chance, most):
    n = chance.choice([chance.randint(1, 40), chance.randint(1, most), 32 * (most // 32)])
    odd = [3, 32767, 32749, 12289, chance.randrange(3, 2**15, 2), chance.randrange(3, 300, 2)]
    q = chance.choice([*odd, 2**16, *[2 ** chance.randint(1, 16)] * 3])
    middle = chance.choice([1, n // 2, n - 1, chance.randrange(n), n - chance.randint(1, 20)])
    shapes = [(), (0,), (0,), (0,), (middle,), (middle // 2, middle), *[(0, middle)] * 5]
    exponents = sorted({each for each in chance.choice(shapes) if 0 <= each < n})
    terms = "".join(f"{chance.choice('+-')}x^{each}" for each in exponents)
    most_small = min(q // 2, ring.MOST_ODD_Q)
    small = chance.choice([None, None, 1, most_small, chance.randint(1, most_small)])
    return ring.parse(f"x^{n}{terms} mod {q}", small)


def draw_like_ours(chance, most):
    """One that the strategies' own code takes."""
    n = chance.choice(
        [128 + chance.randint(0, most - 100), 128 * chance.randint(1, most // 128 + 1)]
    )
    text = (
        f"x^{min(n, 2048)}{chance.choice('+-')}1 mod 2^{chance.choice([1, 8, 11, 12, 13, 15, 16])}"
    )
    return ring.parse(text, chance.choice([None, 1]))


def test_every_ring_has_an_ntt_and_a_schoolbook_product():
    chance = random.Random(14)
    for wanted in (draw_ring(chance, 2048) for _ in range(8)):
        backend = BACKENDS[chance.choice(["ref", "neon", "avx2"])]
        assert ring.named(wanted.name) == wanted
        assert "KR_RING_NAME(schoolbook)" in method.text("schoolbook", wanted, backend, "")
        assert next(method.candidates("ntt", wanted, backend))


def with_recipes(chance, architecture, backend, wanted):
    """The ring, and for each strategy a random recipe among those that a search would try."""
    contents = Contents(architecture, {"recipes": wanted.name, "backends": backend})
    yield wanted.name
    for strategy in contents.strategies:
        recipes = list(islice(strategy.proposals(wanted, BACKENDS[backend], {}), 25))
        with suppress(IndexError):
            yield f"{wanted.name}={strategy.name}:{chance.choice(recipes)}"


def check(kemrank, platform, backend, words):
    """Holds each product to an exact one, and each stored value to its proven bound."""
    options = f"--werror -Dsets=lightsaber -Dbackends={backend} -Drecipes={','.join(words)}"
    kemrank.use_subset(options)
    flags = "--cflags=-O1 -DKR_CHECK_BOUNDS"
    return kemrank("check", f"--platform={platform}", "--only=family:ring", flags)


@pytest.mark.long
@pytest.mark.parametrize("draw", [draw_ring, draw_like_ours])
@pytest.mark.parametrize("backend", ["ref", "neon", "avx2", "avx512"])
def test_random_rings_and_recipes_give_exact_products(kemrank, unbuilt, backend, draw):
    target = unbuilt("qemu" if backend == "neon" else "native")
    if backend not in {task.id.backend for task in target.catalogue.tasks}:
        pytest.skip(f"this CPU cannot run {backend}")
    chance = random.Random(f"{backend} 0")
    rings = [draw(chance, most) for most in (100, 300, 300, 600, 1000, 2048)]
    words = [w for each in rings for w in with_recipes(chance, target.cpu()[0], backend, each)]
    done = check(kemrank, target.name, backend, words)
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
    assert int(done.stdout.splitlines()[-1].split()[0]) >= 4 * len(rings)


@pytest.mark.long
def test_an_overflow_that_random_inputs_miss_is_caught(kemrank):
    leaves = kemrank.use_copy("") / "polymul/general/generate/leaves.py"
    guard = "total > montgomery_limit(modulus)"
    assert guard in leaves.read_text()
    leaves.write_text(leaves.read_text().replace(guard, f"{guard} * 4"))
    kemrank.use_subset("-Dsets=lightsaber -Dbackends=ref")
    done = kemrank("check", "--ring=x^512+1 mod 7681", "--only=*/*/schoolbook")
    assert done.returncode == 1
    assert "differs from schoolbook at the extremes" in done.stdout
