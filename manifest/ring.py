"""A ring, and how people write one: x^761-x-1 mod 4591."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

Value = TypeVar("Value")
Tail = tuple[tuple[int, int], ...]

USERS = "ring"
"""The family of a ring that no scheme has."""
NAME = re.compile(r"x[-+^x0-9]*_mod_[0-9]+(?:_small_[0-9]+)?")
"""That of such a ring, which stands for the set in its ids."""
MOST_N, MOST_ODD_Q, MOST_Q, LONGEST_TEXT = 2048, 2**15 - 1, 2**16, 200
EXAMPLE = "'x^761-x-1 mod 4591'"


@dataclass(frozen=True)
class Ring:
    """The fields of struct kr_ring, in polymul/polymul.h."""

    name: str
    family: str
    n: int
    q: int
    tail: Tail
    """x^n is the sum of sign * x^exponent over these (exponent, sign), the lowest first."""
    max_terms: int = 1
    max_small: int = 1
    """0 if no operand is small."""
    max_weight: int = 1
    needs_full: bool = True
    general: bool = False
    """Whether polymul/general writes the multipliers that no strategy has code for."""

    @property
    def wrap(self) -> int:
        """The sign of x^n = ±1, and 0 for any other modulus."""
        return self.tail[0][1] if len(self.tail) == 1 and self.tail[0][0] == 0 else 0

    @property
    def log_q(self) -> int:
        """0 unless q is a power of two."""
        return self.q.bit_length() - 1 if self.q.bit_count() == 1 else 0

    @property
    def padded(self) -> int:
        return -(-self.n // 32) * 32

    @property
    def token(self) -> str:
        """Its part of the names of symbols and files."""
        return self.name.translate(str.maketrans("+-", "pm", "^"))

    def pick(self, table: Mapping[str, Value]) -> Value | None:
        """The entry for this ring, or else for its family."""
        return table.get(self.name, table.get(self.family))


def _plain(text: str) -> str:
    """Without the spaces and typography of a paper, of TeX or of Python."""
    text = re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text).lower().replace("**", "^")
    if re.search(r"[0-9]\s+[0-9]", text):
        raise ValueError("has a space within a number")
    text = re.sub(r"\\[bp]?mod|modulo", "mod", re.sub("[\u2010-\u2014\u2212]", "-", text))
    text = re.sub(r"[\s_{}$]|(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
    if quotient := re.fullmatch(r"[zf]([0-9^]+)\[[a-z]\]/[(<](.*)[)>]", text):
        return f"{quotient[2]}mod{quotient[1]}"
    return re.sub("[()]|,(?=mod)", "", text)


def _terms(polynomial: str) -> dict[int, int]:
    """The sign of each exponent."""
    terms: dict[int, int] = {}
    for word in re.split("(?<=.)(?=[+-])", polynomial):
        term = re.fullmatch(r"([+-]?)([0-9]*)(?:\*?(x)(?:\^([0-9]+))?)?", word)
        if not term or not (term[2] or term[3]):
            raise ValueError(f"has {word!r}, which is no term such as x^761, -x or +1")
        if term[2] not in ("", "1"):
            raise ValueError(f"has the coefficient {term[2]}; each must be 1 or -1")
        exponent = int(term[4] or 1) if term[3] else 0
        if exponent in terms:
            raise ValueError(f"has x^{exponent} twice")
        terms[exponent] = -1 if term[1] == "-" else 1
    if len(terms) > 3:
        raise ValueError(f"has {len(terms)} terms; the most is 3")
    return terms


def _modulus(text: str) -> int:
    number = re.fullmatch(r"(?:q=)?([0-9]+)(?:\^([0-9]+))?", text)
    if not number:
        raise ValueError(f"has the modulus {text!r}; write a number such as 4591 or 2^12")
    q = int(int(number[1]) ** min(int(number[2] or 1), 17))
    if not 2 <= q <= (MOST_ODD_Q if q % 2 else MOST_Q) or (q % 2 == 0 and q.bit_count() > 1):
        raise ValueError(
            f"has q = {text}; q must be a power of two up to 2^16, or odd, above 1 and below 2^15"
        )
    return q


def _name(n: int, tail: Tail, q: int, small: int | None) -> str:
    powers = {0: "1", 1: "x"}
    rest = "".join(f"{'-+'[sign < 0]}{powers.get(e, f'x^{e}')}" for e, sign in reversed(tail))
    return f"{powers.get(n, f'x^{n}')}{rest}_mod_{q}" + (f"_small_{small}" if small else "")


def _parse(text: str, small: int | None) -> Ring:
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"is over {LONGEST_TEXT} characters long")
    parts = re.fullmatch("(.+)mod(.+?)(?:small([0-9]+))?", _plain(text))
    if not parts:
        raise ValueError(f"is not a polynomial in x and a modulus, such as {EXAMPLE}")
    terms, q = _terms(parts[1]), _modulus(parts[2])
    n = max(terms)
    if not 1 <= n <= MOST_N:
        raise ValueError(f"has the degree {n}; it must be from 1 to {MOST_N}")
    small = int(parts[3]) if small is None and parts[3] else small
    most = min(q // 2, MOST_ODD_Q)
    if small is not None and not 1 <= small <= most:
        raise ValueError(f"cannot have a small operand within ±{small}; choose from 1 to {most}")
    tail = tuple((e, -terms[e] * terms[n]) for e in sorted(terms)[:-1])
    name, bound = _name(n, tail, q, small), small or 0
    return Ring(name, USERS, n, q, tail, 1, bound, bound, needs_full=not small, general=True)


def parse(text: str, small: int | None = None) -> Ring:
    """It also reads a ring's own name. A ValueError says what is wrong.

    With `small` the ring has only the product by such an operand, and without it the full one."""
    try:
        return _parse(text, small)
    except ValueError as error:
        raise ValueError(f"the ring {text[:60]!r} {error}") from None


def names_a_ring(name: str) -> bool:
    """Whether a set's or a ring's name is that of a user's ring."""
    return bool(NAME.fullmatch(name))


def named(name: str) -> Ring:
    """A name that `parse` gave, and no other spelling."""
    if (ring := parse(name)).name != name:
        raise ValueError(f"the ring {name[:60]!r} must be written {ring.name}")
    return ring
