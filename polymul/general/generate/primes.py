"""Small primes, and their roots of unity."""

from collections.abc import Iterator
from functools import cache
from math import isqrt


def factors(number: int) -> list[int]:
    """The prime ones, rising, with repeats."""
    divisor = next((d for d in range(2, isqrt(number) + 1) if number % d == 0), None)
    return [divisor, *factors(number // divisor)] if divisor else [number] * (number > 1)


def is_odd_prime(number: int) -> bool:
    return number > 2 and factors(number) == [number]


def with_roots(order: int, below: int) -> Iterator[int]:
    """The odd primes that have roots of unity of this order."""
    return filter(is_odd_prime, range(order + 1, below, order))


@cache
def powers(prime: int, order: int) -> list[int]:
    """All those of one root of unity of this order."""
    candidates = (pow(base, (prime - 1) // order, prime) for base in range(2, prime))
    primes = set(factors(order))
    root = next(r for r in candidates if all(pow(r, order // f, prime) != 1 for f in primes))
    return [pow(root, exponent, prime) for exponent in range(order)]
