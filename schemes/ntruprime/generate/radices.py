"""Prints the tables of levels.h for one ring: radices.py P Q."""

import sys
from collections.abc import Iterator

LIMIT = 16384
RECIPROCAL_BITS = 42


def merged(radix: int) -> tuple[int, int]:
    """The bytes that a pair with this radix writes, and its radix on the next level."""
    written = 0
    while radix >= LIMIT:
        written, radix = written + 1, -(-radix // 256)
    return written, radix


def row(count: int, radix: int, last: int, offset: int, usual: int, final: int) -> str:
    whole = round(256**usual / radix)
    fraction = round((256**usual / radix - whole) * 2**15)
    estimate = f"{{{whole}, {fraction}, {round(2**16 / radix)}, {round(2**15 / radix)}}}"
    reciprocal = -(-(2**RECIPROCAL_BITS) // radix)
    return (
        f"    {{{count}, {radix}, {last}, {offset}, {usual}, {final}, {estimate}, {reciprocal}}},"
    )


def table(name: str, count: int, radix: int) -> Iterator[str]:
    yield f"static const struct level {name}_levels[LEVELS + 1] = {{"
    last, offset = radix, 0
    while count > 1:
        usual, next_radix = merged(radix * radix)
        final, next_last = (usual, last) if count % 2 else merged(radix * last)
        assert radix > 256 and {usual, final} <= {1, 2}
        yield row(count, radix, last, offset, usual, final)
        offset += (count // 2 - 1) * usual + final
        count, radix, last = (count + 1) // 2, next_radix, next_last
    assert last > 256
    yield row(1, last, last, offset, 2, 2)
    yield "};"
    yield f'_Static_assert(PRIME_{name.upper()}_BYTES == {offset + 2}, "family.toml is wrong");'


def main() -> None:
    p, q = map(int, sys.argv[1:])
    print("/* Written by schemes/ntruprime/generate/radices.py. */")
    print(f"enum {{ LEVELS = {(p - 1).bit_length()}, RECIPROCAL_BITS = {RECIPROCAL_BITS} }};")
    print(*table("full", p, q), *table("rounded", p, (q + 2) // 3), sep="\n")


if __name__ == "__main__":
    main()
