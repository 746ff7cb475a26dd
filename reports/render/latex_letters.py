"""Spells text in ASCII, with commands that LaTeX has without any package."""

import re
import unicodedata
from functools import cache

from kemrank.reports.render import one_line


def _commands(form: str, pairs: str) -> dict[str, str]:
    """Each word of `pairs` is a character, followed by what goes into the form."""
    return {word[0]: form.replace("NAME", word[1:]) for word in pairs.split()}


_T1 = r"{\fontencoding{T1}\selectfont NAME}"
_GREEK = {
    0x3B1: "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon phi chi psi omega",
    0x391: "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P",
    0x3A3: "Sigma T Upsilon Phi X Psi Omega",
}
"""Runs of letters, by the code of the first."""
_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # They would be read as options of \\.
    '"': r"\texttt{\char34}",
    **{
        chr(code): f"$\\{name}$" if len(name) > 1 else name
        for first, names in _GREEK.items()
        for code, name in enumerate(names.split(), first)
    },
    **_commands(
        r"\textNAME{}",
        "\\backslash ~asciitilde ^asciicircum <less >greater |bar `asciigrave –endash —emdash "
        "®registered ™trademark ©copyright °degree \u2018quoteleft \u2019quoteright “quotedblleft "
        "”quotedblright …ellipsis †dagger ‡daggerdbl §section ¶paragraph •bullet £sterling €euro "
        "·periodcentered ¡exclamdown ¿questiondown ½onehalf ¼onequarter ‰perthousand",
    ),
    **_commands(r"\NAME{}", "ßss øo ØO łl ŁL æae ÆAE œoe ŒOE \u0131i"),
    **_commands(
        _T1.replace(" NAME", r"\NAME{}"),
        "đdj ĐDJ ðdh ÐDH þth ÞTH ŋng ŊNG «guillemotleft »guillemotright „quotedblbase",
    ),
    **_commands(
        r"$\NAME$",
        "±pm ×times µmu ÷div ≈approx ≤le ≥ge ≠ne →to ←gets ∞infty \u2217ast √surd \u2113ell",
    ),
    **_commands("$NAME$", "−- \u2032'"),
    **_commands(r"\textsuperscript{NAME}", "⁰0 ¹1 ²2 ³3 ⁴4 ⁵5 ⁶6 ⁷7 ⁸8 ⁹9 ⁺+ ªa ºo"),
    **{chr(0x2080 + digit): f"$_{digit}$" for digit in range(10)},
    **_commands("NAME{}", "\u2010- \u2011-"),
}
_ACCENTS = _commands(
    r"\NAME{%s}",
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv "
    "\u0323d \u0326textcommabelow \u0327c \u0331b",
) | {"\u0328": _T1.replace(" NAME", r"\k{%s}")}
_ABOVE = 230
"""Unicode's combining class of the accents that replace the dot of an i."""


def escape(text: str) -> str:
    letters = map(_character, unicodedata.normalize("NFC", one_line(text)))
    return re.sub("-(?=-)", "-{}", "".join(letters))


def missing(source: str) -> list[str]:
    """The characters that escaped text gives only by their codes."""
    codes = dict.fromkeys(re.findall(r"\(U\+((?:10|[1-9A-F])?[0-9A-F]{4})\)", source))
    chars = (chr(int(code, 16)) for code in codes)
    return [char for char in chars if _character(char).startswith("(U+")]


@cache
def _character(char: str) -> str:
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    if char.isspace():
        return " "
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        dotless = base in "ij" and unicodedata.combining(marks[0]) == _ABOVE
        return _ACCENTS[marks[0]] % (f"\\{base}" if dotless else base)
    return f"(U+{ord(char):04X})"  # pdfLaTeX stops at a character that its fonts lack.
