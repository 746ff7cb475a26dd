"""Rational constants in lanes that wrap."""

from fractions import Fraction


def twos(x: Fraction | int) -> int:
    """The exponent of 2 in a non-zero number."""
    return (x.numerator & -x.numerator).bit_length() - (x.denominator & -x.denominator).bit_length()


def residue(x: Fraction | int, modulus: int) -> int:
    """The denominator must be coprime to the modulus."""
    return x.numerator * pow(x.denominator, -1, modulus) % modulus


def centred(x: Fraction | int, modulus: int) -> int:
    return (residue(x, modulus) + modulus // 2) % modulus - modulus // 2
