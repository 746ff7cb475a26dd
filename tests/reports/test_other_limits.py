"""Other people's results are refused past the limits that keep a report quick."""

from pathlib import Path

import pytest

import kemrank
from kemrank.reports.read import findings, inputs, others, published, sheet, wide

HEADER = "platform,scheme,backend,multiplier,operation,unit,median,note,warnings\n"


def rows(form):
    return lambda count: HEADER + "".join(f"{form.format(n)}\n" for n in range(count))


def long(form):
    return lambda count: HEADER + form.format("x" * count)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (rows("P,kem{},neon,,encaps,kc,1"), published.MOST_FIGURES),
        (rows("P{},saber,neon,,encaps,kc,1"), published.MOST_RUNS),
        (rows("P,saber,neon,m{},encaps,kc,1"), published.MOST_COLUMNS),
        (rows("P,saber,b{},,ntt,kc,1"), published.MOST_COLUMNS),
        (long("P,{},neon,,encaps,kc,1"), published.LONGEST_NAME),
        (long("{},saber,neon,,encaps,kc,1"), published.LONGEST_LABEL),
        (lambda count: "set,enc (kc)" + ",x" * (count - 2) + "\nsaber,1", sheet.MOST_COLUMNS),
        (long("P,saber,neon,,encaps,kc,1,{}"), published.LONGEST_TEXT),
        (long("P,saber,neon,,encaps,kc,1,,{}"), published.LONGEST_TEXT),
        (lambda count: "set,enc (kc)\nsaber,1\n" * count, wide.MOST_TABLES),
        (lambda count: "ML-KEM-512\nencaps cycles = 1" + "\n" * (count - 1), findings.MOST_LINES),
    ],
)
def test_a_file_is_read_up_to_each_limit_and_no_further(make, limit):
    assert inputs.parse(make(limit).encode(), Path("a"))
    with pytest.raises(kemrank.UsageError, match=f"over the limit of ({limit}|{limit:,}) "):
        inputs.parse(make(limit + 1).encode(), Path("a"))


@pytest.mark.parametrize("start", ['{"benchmarks": [', "encaps cycles = 1", "text"])
def test_the_size_limit_holds_under_any_suffix(start):
    with pytest.raises(kemrank.UsageError, match="size limit of 8 MiB"):
        inputs.parse(start.encode().ljust(others.SIZE_LIMIT + 1), Path("a.txt"))
