"""Tables with a column per operation."""

from pathlib import Path

import pytest

import kemrank
from kemrank.reports.read import inputs

STATISTICS = "{0} [cycles] (mean),{0} [cycles] (min),{0} [cycles] (max)".format
PQM4 = f"""Speed Evaluation,,,,,,,
Key Encapsulation Schemes,,,,,,,
Scheme,Implementation,{STATISTICS("Key Generation")},{STATISTICS("Encapsulation")}
bikel1 (10 executions),m4f,28000000,27000000,29000000,3400000,3300000,3500000
ml-kem-512 (10 executions),clean,600000,590000,610000,700000,690000,710000
Signature Schemes,,,,,,,
Scheme,Implementation,{STATISTICS("Key Generation")},{STATISTICS("Sign")}
ml-dsa-44 (10 executions),clean,1800000,1700000,1900000,7000000,3000000,9000000
Memory Evaluation,,,,,,,
Scheme,Implementation,Key Generation [bytes],Encapsulation [bytes],,,,
ml-kem-512,clean,6100,8800,,,,
Hashing Evaluation,,,,,,,
Scheme,Implementation,Key Generation [%],Encapsulation [%],,,,
ml-kem-512,clean,50.1,41.2,,,,
Size Evaluation,,,,,,,
Scheme,Implementation,.text [bytes],.data [bytes],.bss [bytes],Total [bytes],,
ml-kem-512,clean,5100,0,0,5100,,
"""
HEADER = "scheme,encaps (kc),decaps (kc)\n"


def read(text):
    return inputs.parse(text.encode(), Path("table"))


def figures(series):
    return [(entry.set, entry.operation, entry.figure.value) for entry in series.entries]


def test_of_pqm4s_tables_only_the_kems_mean_cycles_are_taken():
    (series,) = read(PQM4)
    assert figures(series) == [
        ("bikel1", "keygen", 28e6),
        ("bikel1", "encaps", 3.4e6),
        ("ml-kem-512", "keygen", 6e5),
        ("ml-kem-512", "encaps", 7e5),
    ]
    assert series.warnings == ["bikel1 has no level, so it is not ranked."]


@pytest.mark.parametrize(
    ("text", "unit", "is_mean"),
    [
        (HEADER + "Saber,125,250", "cycles", False),
        ("Table 2: keygen, encaps, decaps\n" + HEADER + "Saber,125,250", "cycles", False),
        ("Algorithm;Enc. [k cycles];Dec. [k cycles]\nSaber;125,0;250", "cycles", False),
        ("\tencaps_us\tdecaps_us\nSaber\t125\t250", "ns", False),
        ("KEM,k,E,D,unit\nSaber,,125,250,µs\nSaber,,9,9,bytes", "ns", False),
        ("name,k,Encaps,Decaps\nSaber,3,125 us,0.25ms", "ns", False),
        ("```csv\nset,encap (s),decap (s)\nSaber,0.000125,0.00025\n```", "ns", False),
        ("set,encaps/s,decaps (ops/s)\nSaber,8000,4000", "ns", True),
        ("set,avg enc time (us),avg dec time (us),enc stdev\nSaber,125,250,3", "ns", True),
        ("set,enc mean kc,enc median kc,dec kc,dec bytes\nSaber,130,125,250,9", "cycles", False),
        ("set,enc (kc),dec (kc),level\nSaber,125,250,3\nSaber,125,250", "cycles", False),
        ("set,enc (kc),dec (kc),enc+dec (kc)\nSaber,125,250,375", "cycles", False),
        (
            "| set | enc (kc) | dec (kc) |\n|---|--:|--:|\n| **Saber** | 125 | 250 |",
            "cycles",
            False,
        ),
        (
            "# A\n| scheme | encapsulation [cycles] | decapsulation [cycles] |\n| - | - | - |\n"
            "| saber (9 executions) | AVG: 125,000 <br /> MIN: 9 | AVG: 250,000 <br /> MIN: 9 |",
            "cycles",
            True,
        ),
    ],
)
def test_headings_as_people_write_them(text, unit, is_mean):
    (series,) = read(text)
    assert figures(series) == [("saber", "encaps", 125000), ("saber", "decaps", 250000)]
    assert (series.unit, {entry.is_mean for entry in series.entries}) == (unit, {is_mean})
    assert not series.warnings


def test_units_platforms_and_tables_with_other_titles_never_share_a_run():
    assert [s.unit for s in read("set,enc (kc),enc (us)\nsaber,100,50")] == ["cycles", "ns"]
    assert [s.name for s in read(f"CPU,{HEADER}M1,saber,1,2\nA72,saber,3,4")] == ["M1", "A72"]
    titled = read(f"M1\n{HEADER}saber,1,2\nA72\n{HEADER}kyber768,3,4\n{HEADER}firesaber,5,6")
    assert [(s.machine, len(s.entries)) for s in titled] == [("M1", 2), ("A72", 4)]


def test_what_is_left_out_is_named():
    header = "set,enc (kc),dec (kc),keygen (ticks),remarks\n"
    (series,) = read(header + "saber,1,n/a,3\nslow,,,,see below\nfiresaber,4,5,6")
    assert [problem.operation for problem in series.problems] == ["decaps"]
    assert series.warnings == [
        "Lines left out as comments: 3.",
        "Columns left out: line 1, 'keygen (ticks)' has no known unit.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("set,encaps,decaps\nsaber,1,2", "line 1: 'encaps' has no unit"),
        ("set,encaps AVX2 (kc)\nsaber,1", "line 1: .* has no known unit"),
        ("set,encaps [bytes],decaps (min kc)\nsaber,1,2", "no table has a KEM's median or mean"),
        ("set,enc (kc),encaps (kc)\nsaber,1,2", "line 1: two columns give encaps"),
        (HEADER + "saber,1 us,2", "line 2: .*'1 us' is not a number"),
        (HEADER + "saber,1.830,2", "line 2: .* is ambiguous"),
        (HEADER + ",1,2", "line 2: the scheme is missing"),
        (HEADER + "saber,118,250,99", "line 2: more fields"),
        ("set,enc (cc),dec (cc),note\nsaber,118,250,99000", "line 2: 118,250 may be one number"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(kemrank.UsageError, match=cause):
        read(text)


@pytest.mark.parametrize("header", ["Gen (cycles),Enc (cycles)", "keygenCycles,encapsCycles"])
def test_short_and_joined_headings_are_read(header):
    (series,) = read(f"scheme,{header}\nsaber,10,20\n")
    assert figures(series) == [("saber", "keygen", 10), ("saber", "encaps", 20)]


@pytest.mark.parametrize("title", ["Encrypt (cycles)", "Setup [us]"])
def test_a_column_of_other_times_is_named_as_left_out(title):
    (series,) = read(f"scheme,{title},decaps (cycles),pk (bytes),sd (cycles)\nsaber,10,20,30,4\n")
    assert figures(series) == [("saber", "decaps", 20)]
    assert series.warnings == [
        f"Columns left out: line 1, {title!r} is not keygen, encaps or decaps."
    ]
