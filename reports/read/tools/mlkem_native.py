"""Reads the log of mlkem-native's `tests bench` or `make run_bench`. Its cycles are medians."""

import re
from collections.abc import Iterator

from kemrank.reports.read import findings, words
from kemrank.reports.read.findings import Figure, Finding, Setting

_FIGURE = re.compile(r"(?i)(?<![\w-])(keypair|encaps|decaps)\s{1,9}cycles\s{0,9}=")
_SET = re.compile(r"(?i)(?<![a-z0-9])ml[-_ ]?kem[-_ ]?(512|768|1024)(?![a-z0-9+])")
_BUILD_STEP = re.compile(r"(CC|AS|AR|LD) ")
_SETTING = Setting("mlkem-native", source="mlkem-native's bench")


def recognises(text: str) -> bool:
    return bool(_FIGURE.search(text))


def read(text: str) -> Iterator[Finding]:
    """The program does not name its set, so the nearest line above must."""
    sizes: set[str] = set()
    done: set[str] = set()
    backend = "mlkem-native"
    for place, line in findings.lines(text):
        if (named := set(_SET.findall(line))) and not _BUILD_STEP.match(line):
            if done or named != sizes or re.search(r"\bopt\b", line):
                backend = "mlkem-native"
            sizes, done = named, set()
        if re.search(r"\bno[-_]opt\b|\bOPT=0\b", line) and named:
            backend = "ref"
        if not (figure := _FIGURE.search(line)):
            continue
        operation = words.KEM_OPERATIONS[words.key(figure[1])]
        with findings.at(place):
            if len(sizes) != 1 or operation in done:
                raise ValueError("no set is named for this; put a line such as ML-KEM-768 above it")
            cycles = findings.number(text := line[figure.end() :].strip())
            if "." in text:
                raise ValueError("the cycles are not a whole number")
            if not cycles:
                raise ValueError("the cycles are zero; build the bench with a cycle counter")
        done.add(operation)
        yield Figure(place, _SETTING, f"ml-kem-{min(sizes)}", backend, operation, "cycles", cycles)
