"""Other tools' output. The files with a version in their names are real; the rest are made up."""

import json
from pathlib import Path

import pytest

import kemrank
from kemrank.reports.read import inputs
from kemrank.reports.read.tools import benchmark_names

DATA = Path(__file__).with_name("data") / "others"
SAMPLES = {
    "google-benchmark.json": ("ml-kem-512", "ns", [70500, 81250, 99000], False),
    "speed-kem.txt": ("ml-kem-768", "ns", [14200, 15100, 17900], True),
    "openssl-speed.txt": ("ml-kem-768", "ns", [1e9 / 21000, 1e9 / 36000, 1e9 / 24000], True),
    "mlkem-native.txt": ("ml-kem-768", "cycles", [51000, 58500, 73250], False),
    "wide.csv": ("ml-kem-512", "cycles", [610000, 720000, 905000, 401000, 399000, 436000], True),
}
SPEED_KEM, OPENSSL, MLKEM_NATIVE = (
    (DATA / name).read_text() for name in ("speed-kem.txt", "openssl-speed.txt", "mlkem-native.txt")
)
SAVED_AS = {
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "below a prompt": lambda text: f"$ ./bench 2>&1 | tee log\n\n{text}".encode("utf-8-sig"),
    "indented": lambda text: text.replace("\n", " \n  ").encode(),
}


def read(text):
    return inputs.parse(text.encode(), Path("log"))


def figures(series):
    return {f"{entry.id} {entry.operation}": entry.figure.value for entry in series.entries}


def benchmarks(*results):
    return json.dumps({"benchmarks": [{"time_unit": "ns"} | each for each in results]})


@pytest.mark.parametrize("name", SAMPLES)
def test_a_tools_figures_are_ranked_as_published(call, name):
    scheme, unit, values, is_mean = SAMPLES[name]
    frame = kemrank.load(DATA / name)
    assert list(frame["median"]) == pytest.approx(values)
    assert list(frame.operation[:3]) == ["keygen", "encaps", "decaps"]
    about = frame[["scheme", "unit", "origin", "rank"]].drop_duplicates()
    assert about.to_numpy().tolist() == [[scheme, unit, "published", 1]]
    assert frame.warnings.isna().all()
    done = call("report", DATA / name, "--table", "ranking")
    assert ("The figures are means" in done.stdout) == is_mean


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_tools_output_reads_the_same_however_it_was_saved(name, form):
    (series,) = inputs.parse(SAVED_AS[form]((DATA / name).read_text()), Path(name))
    assert list(figures(series).values()) == pytest.approx(SAMPLES[name][2])


def test_google_benchmarks_real_output():
    (series,) = inputs.read(path := DATA / "google-benchmark-1.7.1.json")
    keygen, encaps = (
        each["real_time"]
        for each in json.loads(path.read_text())["benchmarks"]
        if each["name"].startswith("ml_kem") and each["name"].endswith("_median")
    )
    assert list(figures(series).values()) == pytest.approx([1000 * keygen, encaps])
    (problem,) = series.problems
    assert (problem.operation, problem.reason) == ("decaps", "the benchmark gave an error: no AVX2")
    assert series.warnings == [
        "Left out, as timed in several threads: BM_Kyber_Encaps/768/threads:2.",
        "Left out, as not plainly one KEM operation: BM_sha3/8.",
    ]


@pytest.mark.parametrize(
    ("times", "value", "is_mean"),
    [
        ([("", 7)], 7, True),
        ([("", 7), ("", 50), ("", 9)], 9, False),
        ([("", 7), ("_mean", 20), ("_median", 8), ("_stddev", 0)], 8, False),
        ([("_mean", 20), ("_stddev", 1), ("_cv", 0.1)], 20, True),
    ],
)
def test_a_benchmarks_median_is_preferred_to_its_repetitions(times, value, is_mean):
    results = ({"name": f"saber/encaps{end}", "real_time": time} for end, time in times)
    ((entry,),) = (series.entries for series in read(benchmarks(*results)))
    assert (entry.figure.value, entry.is_mean) == (value, is_mean)


def test_skipped_benchmarks_and_signatures_are_named_and_not_ranked():
    (series,) = read(
        benchmarks(
            {"name": "saber/keygen", "real_time": 2, "time_unit": "ms"},
            {"name": "saber/encaps", "real_time": 1, "skipped": True, "skip_message": "no NEON"},
            {"name": "dilithium2/keygen", "real_time": 5},
        )
    )
    assert figures(series) == {"saber/unnamed keygen": 2e6}
    assert "no NEON" in series.problems[0].reason
    assert "dilithium2" in series.warnings[0]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("BM_Kyber768_Encaps", "kyber768 unnamed encaps"),
        ("BM_Kyber_Decaps/768/min_time:0.5/real_time", "kyber768 unnamed decaps"),
        ("BM_KeyGen<MLKEM1024>", "ml-kem-1024 unnamed keygen"),
        ("BM_SpeedMLKEM768KeyGen", "ml-kem-768 unnamed keygen"),
        ("BM_MLKEM_Encaps/768", "ml-kem-768 unnamed encaps"),
        ("kyber512_90s_avx2_crypto_kem_keypair", "kyber512-90s avx2 keygen"),
        ("BM_Saber_Clean_Enc", "saber ref encaps"),
        ("mylib/lightsaber/dec", "lightsaber mylib decaps"),
        ("Saber+/encaps", "Saber+ unnamed encaps"),
        ("X25519MLKEM768/encaps", "X25519MLKEM768 unnamed encaps"),
        ("frodo640-decaps", "frodo640 unnamed decaps"),
        ("kyber768/indcpa/enc", None),
        ("kyber768/encode", None),
        ("kyber768/encaps_prepared", None),
        ("kyber768/encaps/16", None),
        ("BM_MLKEM768EncapDecap", None),
        ("BM_Encaps", None),
    ],
)
def test_a_benchmarks_name_is_read_only_where_it_is_plain(name, meaning):
    found = benchmark_names.parse(name)
    assert (found and " ".join(found)) == meaning


def test_speed_kem_with_its_banner_other_algorithms_and_signatures():
    banner = "Target platform:  aarch64-Linux\nOQS version:      0.13.0 (major: 0, minor: 13)\n"
    rows = "{} | | | | | |\n{} | 10 | 2.0 | 250.500 | 1.0 | 9 | 1\n".format
    info = "public key bytes: 2249, NIST level: 1, IND-CCA: Y\n"
    text = SPEED_KEM.replace("CPU cycles", "High-prec time (ns)")
    text += rows("HQC-128", "encaps") + info + rows("Falcon-512", "keypair") + "Ended at 2030\n"
    (series,) = read(banner + text)
    assert (series.machine, series.build) == ("aarch64-Linux", "0.13.0")
    assert list(figures(series).values()) == [14200, 15100, 17900, 250500]
    assert series.schemes["HQC-128"].level == 1
    assert series.warnings == ["Left out, with neither encaps nor decaps: Falcon-512."]


def test_openssls_real_output_beside_signatures():
    more = (
        " slow 0.812345s 0.000000s infs 1.2 0.0 0.0\n"
        " keygen signs verify keygens/s sign/s verify/s\n"
        " ML-DSA-44 0.000100s 0.000500s 0.000100s 10000.0 2000.0 10000.0\n"
    )
    (series,) = read((DATA / "openssl-4.0.1.txt").read_text() + more)
    found = figures(series)
    assert found["ml-kem-512/openssl encaps"] == pytest.approx(1e9 / 39393.5)
    assert found["slow/openssl keygen"] == 812345000
    assert (list(series.schemes), series.build) == (["X25519", "ml-kem-512", "slow"], "4.0.1")
    assert [problem.operation for problem in series.problems] == ["encaps", "decaps"]


def test_mlkem_natives_sets_and_builds_are_told_apart():
    (series,) = read(
        MLKEM_NATIVE.replace("opt", "no_opt").replace("51000", "90000")
        + "   keypair percentiles:  1 2 3\n"
        + MLKEM_NATIVE
        + "test/build/mlkem512/bin/bench_mlkem512\n\x1b[32m   keypair cycles = 30000\x1b[0m\n"
        + "indcpa_keypair cycles=100\n"
    )
    assert {name: value for name, value in figures(series).items() if "keygen" in name} == {
        "ml-kem-768/ref keygen": 90000,
        "ml-kem-768/mlkem-native keygen": 51000,
        "ml-kem-512/mlkem-native keygen": 30000,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPEED_KEM[: SPEED_KEM.index("17.900") + 1], "line 7: the line is cut short"),
        (SPEED_KEM.replace("14.200", "14,200"), "line 5: '14,200' is not a number"),
        (SPEED_KEM.replace("14.200", "0.000"), "line 5: the figure is zero"),
        (SPEED_KEM.replace("ML-KEM-768", ""), "line 5: no line above names"),
        (SPEED_KEM + SPEED_KEM.replace("14.2", "14.3"), "line 12: line 5 gives another figure"),
        (SPEED_KEM.replace("keygen", "fullcycletest").split("encaps")[0], "--fullcycle"),
        (OPENSSL[:-5], "line 2: the line is cut short"),
        ("Forked child 0\n" + OPENSSL, "-multi"),
        ("+F8:12:26636.2:39279.1:25931.8\n", "-mr"),
        (MLKEM_NATIVE.replace("ML-KEM-768", ""), "line 2: no set is named"),
        (MLKEM_NATIVE + "keypair cycles = 5\n", "line 5: no set is named"),
        ("  LD test/build/mlkem1024/bin\nkeypair cycles = 5\n", "line 2: no set is named"),
        (MLKEM_NATIVE.replace("51000", "0"), "cycle counter"),
        (MLKEM_NATIVE.replace("51000", "51,000"), "line 2: '51,000' is not a number"),
        (MLKEM_NATIVE.replace("51000", "51.000"), "line 2: the cycles are not a whole number"),
        (benchmarks({"name": "saber/enc", "real_time": 1})[:-2], "truncated"),
        (benchmarks({"name": "saber/enc"}), "benchmark saber/enc: it lacks real_time"),
        (benchmarks({"name": "saber/enc", "real_time": float("nan")}), "real_time is nan"),
        (benchmarks({"name": "saber/enc", "time_unit": "h"}), r"benchmarks\[0\].time_unit"),
        (benchmarks({"name": "BM_sort", "real_time": 1}), "no figures .*BM_sort"),
    ],
    ids=lambda value: value[-20:],
)
def test_doubtful_output_is_refused_with_its_cause(text, cause):
    with pytest.raises(kemrank.UsageError, match=cause):
        read(text)
