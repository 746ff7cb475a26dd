"""Figures typed as CSV, and those of the papers."""

import pytest
from synthetic import full_run, results

import kemrank
from kemrank.reports import sets
from kemrank.reports.read import inputs

HEADER = "platform,scheme,backend,operation,unit,median\n"

# Nguyen and Gaj's Cortex-A72 slides: thousands of cycles, rank and ratio, for encaps then decaps.
SLIDES = {
    ("lightsaber", "C"): (154.8, 1, 1.00, 165.9, 1, 1.00),
    ("Kyber-512", "C"): (184.5, 2, 1.19, 223.4, 2, 1.35),
    ("ntruhrss701", "C"): (458.7, 3, 2.96, 1353.4, 4, 8.16),
    ("NTRU-HPS677", "C"): (570.8, 4, 3.69, 1346.7, 3, 8.12),
    ("saber", "C"): (273.4, 1, 1.00, 294.5, 1, 1.00),
    ("kyber768", "C"): (298.9, 2, 1.09, 349.1, 2, 1.19),
    ("ntru-hps821", "C"): (748.1, 3, 2.74, 1830.0, 3, 6.21),
    ("firesaber", "C"): (427.3, 1, 1.00, 460.9, 1, 1.00),
    ("kyber1024", "C"): (440.6, 2, 1.03, 503.8, 2, 1.09),
    ("ntru-hrss701", "NEON"): (93.6, 1, 1.00, 262.9, 4, 2.79),
    ("kyber512", "NEON"): (95.3, 2, 1.02, 94.1, 1, 1.00),
    ("LightSaber", "NEON"): (130.1, 3, 1.39, 131.2, 2, 1.39),
    ("ntruhps2048677", "NEON"): (181.7, 4, 1.94, 205.8, 3, 2.19),
    ("kyber768", "NEON"): (151.0, 1, 1.00, 149.8, 1, 1.00),
    ("saber", "NEON"): (213.6, 2, 1.41, 215.4, 2, 1.44),
    ("ntru-hps821", "NEON"): (232.6, 3, 1.54, 274.5, 3, 1.83),
    ("kyber1024", "NEON"): (223.8, 1, 1.00, 220.7, 1, 1.00),
    ("firesaber", "NEON"): (321.6, 2, 1.44, 329.6, 2, 1.49),
}
TYPED = HEADER + "".join(
    f'A72,{name},{backend},{operation},kc,"{figures[start]:,}"\n'
    for (name, backend), figures in SLIDES.items()
    for operation, start in (("encaps", 0), ("decaps", 3))
)
SAVED_AS = {
    "plain": TYPED,
    "decimal commas": TYPED.replace(",", ";")
    .replace(".", ",")
    .replace('"1;', '"1.')
    .replace('"', ""),
    "tabs and spaces": TYPED.replace('"1,', '"1\u202f').replace(",", "\t"),
    "Excel": "\ufeff" + TYPED.replace("\n", ",,\r\n"),
    "UTF-16": TYPED.encode("utf-16"),
    "title": "Table 1: cycles, in thousands\n\n" + TYPED.replace("\n", "\n,,,,,\n\n"),
    "abbreviated": TYPED.replace(",C,", ",Ref. C,").replace("NEON", "neon."),
    "full width": TYPED.replace("1", "\uff11").replace("C", "\uff23"),
    "capitals": TYPED.upper(),
}


def medians(saved, unit, *texts):
    lines = (f"P;set{index};neon;encaps;{unit};{text}\n" for index, text in enumerate(texts))
    return list(kemrank.load(saved(HEADER.replace(",", ";") + "".join(lines)))["median"])


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_slides_figures_give_back_their_ranks_and_ratios(saved, form):
    frame = kemrank.load(saved(SAVED_AS[form]))
    found = [(each.median / 1000, each.rank, round(each.ratio, 2)) for each in frame.itertuples()]
    assert found == [line[start : start + 3] for line in SLIDES.values() for start in (0, 3)]
    assert set(frame.origin + " " + frame.unit) == {"published cycles"}


def test_the_shipped_figures_are_credited_and_agree_with_the_slides(saved):
    papers = kemrank.load(published=True)
    assert set(papers.origin) == {"published"}
    assert papers.source.notna().all()
    assert papers.source.nunique() == 5
    a72 = papers[(papers.platform == "Cortex-A72") & (papers.kind == "kem")]
    as_ranked = a72[~(a72.scheme.str.endswith("saber") & a72.multiplier.isin(["toom"]))]
    shipped, typed = (
        frame.set_index(["scheme", "backend", "operation"]).sort_index()["median"].round(-2)
        for frame in (as_ranked, kemrank.load(saved(TYPED)))
    )
    assert shipped.equals(typed)


@pytest.mark.parametrize(
    ("unit", "texts", "expected"),
    [
        ("cycles", ["37,187", "43,565"], [37187, 43565]),
        ("cycles", ["37.187", "1.043.565"], [37187, 1043565]),
        ("cycles", ["37'187", "43 565", "1.5E+05"], [37187, 43565, 150000]),
        ("kc", ["1,830", "154.8"], [1830000, 154800]),
        ("kc", ["1,830", "154,8"], [1830, 154800]),
        ("ms", ["0,491"], [491000]),
        ("µs", ["12"], [12000]),
    ],
)
def test_numbers_are_read_as_their_column_shows(saved, unit, texts, expected):
    assert medians(saved, unit, *texts) == expected


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["12", "1,830"], "ambiguous"),
        (["12", "1.830"], "ambiguous"),
        (["1.5", "1,830", "2,5"], "ambiguous"),
        (["12", "-5"], "negative"),
        (["12", "0"], "zero"),
        (["12", "NaN"], "not finite"),
        (["12", "1e999"], "not a finite"),
        (["12", "154.8\u00b9"], "not a number"),
        (["12", "1,2,3"], "not a number"),
    ],
)
def test_a_doubtful_number_is_refused_by_its_line(saved, texts, cause):
    with pytest.raises(kemrank.UsageError, match=f"line 3: .*{cause}"):
        medians(saved, "kc", *texts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "P,saber,neon,encaps,kc,154,8\n", "line 2: more fields"),
        (HEADER + "P,saber,neon,sign,kc,1\n", "line 2: unknown operation 'sign'"),
        (HEADER + "P,saber,neon,encaps,ticks,1\n", "line 2: unknown unit 'ticks'"),
        (HEADER + "P,saber,neon,encaps,kc\n", "line 2: the median is missing"),
        (HEADER + "P,saber,neon,E,kc,1\nP,Saber,neon,enc,kc,2\n", "line 3: line 2 gives another"),
        (HEADER.replace("unit,", ""), "line 1: the header lacks unit"),
        (HEADER, "no figures"),
        ("level," + HEADER + "1,P,saber,neon,encaps,kc,1\n", "saber is not at level 1"),
        ("PK\x03\x04", "workbook"),
        ("Dear reader,\n", "neither a results file nor CSV"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(refusal, saved, text, cause):
    assert cause in refusal("report", saved(text))


def test_a_foreign_scheme_is_ranked_when_it_has_a_level(saved):
    rows = "1,P,HQC-128,neon,E,kc,9\n,P,kyber512,neon,E,kc,9.01\n,P,BIKE,neon,E,kc,1\n"
    frame = kemrank.load(saved("level," + HEADER + rows))
    assert frame["rank"].fillna(0).tolist() == [1, 2, 0]
    assert "BIKE has no level" in frame.warnings[0]


def test_units_never_share_a_ranking(saved):
    frame = kemrank.load(saved(HEADER + "P,saber,neon,E,kc,9\nP,kyber768,neon,E,ns,5\n"))
    assert frame["rank"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        *((name, name) for name in sets.KNOWN),
        ("CRYSTALS-Kyber 768", "kyber768"),
        ("Kyber90s-512", "kyber512-90s"),
        ("MLKEM_1024", "ml-kem-1024"),
        ("FireSaber-KEM", "firesaber"),
        ("NTRU HPS 4096-1229", "ntru-hps40961229"),
        ("Streamlined NTRU Prime 761", "sntrup761"),
        ("sntrup857", None),
        ("ML\u2011KEM\u00a0768\u200e", "ml-kem-768"),
        *((name, None) for name in ("Saber+", "Saber*", "Saber'", "Saber²", "Kyber.768", "uSaber")),
        *((name, None) for name in ("NTRU+hps677", "NTRU-Saber", "ntru-hps4096677", "(Saber)")),
    ],
)
def test_spellings_of_sets(spelling, name):
    assert sets.recognise(spelling) == name


def test_a_name_with_a_plus_is_a_scheme_of_its_own(saved):
    rows = ",P,Saber,neon,E,kc,150\n3,P,Saber+,opt,E,kc,100\n,P,Kyber768,neon,E,kc,120\n"
    frame = kemrank.load(saved("level," + HEADER + rows + ",P,SABER +,opt,D,kc,90\n"))
    assert list(frame.scheme) == ["saber", "Saber+", "kyber768", "Saber+"]
    assert list(frame["rank"]) == [3, 1, 2, 1]


def two_figures(column, first, second):
    rows = f"P,Kyber512,neon,E,cycles,{first}\nP,LightSaber,neon,E,cycles,{second}\n"
    return HEADER.replace("\n", f",{column}\n") + rows


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        *((column, "95300", "118,250") for column in ("note", "page", "machine", "max", "level")),
        ("page", "95300,", "118, 250"),
        ("page", "95300,12", "118,250.5"),
        ("note,page", "95300,typed,4", "1,118,250"),
        ("note", "95,typed", "118,3"),
        ("page", "95", "118,25"),
    ],
)
def test_a_number_split_by_its_own_comma_is_refused(saved, column, first, second):
    with pytest.raises(kemrank.UsageError, match=r"line 3: .* may be one number"):
        kemrank.load(saved(two_figures(column, first, second)))


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("note", "95", "118.0,250"),
        ("page", "95,12", "118,250"),
        ("ci_high", "95,101", "118,250"),
        ("level", "95", "118,1"),
        ("note", "95.5", "118,3"),
    ],
)
def test_a_number_beside_a_figure_is_not_taken_for_its_end(saved, column, first, second):
    (series,) = inputs.read(saved(two_figures(column, first, second)))
    assert series.entries[1].figure.value == 118


@pytest.mark.parametrize(
    ("cells", "row"),
    [
        ("Saber,Inner Product,", "multiplier saber inner-product"),
        ("Saber,MatrixVectorMul,", "multiplier saber matrix-vector"),
        ("Saber,my product,Product", "multiplier saber my product"),
        ("Kyber512,inverse NTT,", "kernel kyber512 inverse-ntt"),
        ("Kyber512,Schoolbook 16×16,", "kernel kyber512 schoolbook-16x16"),
        ("Kyber512,barrett,kernel", "kernel kyber512 barrett"),
        ("Keccak,KeccakF1600 x2,", "keccak keccak permute-x2"),
        (",Permutation,", "keccak keccak permute-x1"),
        ("keccak,SHAKE128 1664 4x,", "keccak keccak shake128-1664-x4"),
        ("keccak,SHAKE256_x2,keccak", "keccak keccak shake256-x2"),
    ],
)
def test_products_kernels_and_keccak_can_be_typed(saved, cells, row):
    text = f"platform,backend,unit,median,scheme,operation,kind\nP,neon,cycles,900,{cells}\n"
    (series,) = inputs.read(saved(text))
    assert [f"{each.kind} {each.set} {each.operation}" for each in series.entries] == [row]
    assert not series.warnings


def test_typed_parts_fill_their_tables(call, saved):
    rows = [
        f"{multiplier},P,{name},{backend},{operation},cycles,{cycles}\n"
        for multiplier, name, operation in (
            ("toom", "saber", "product"),
            ("", "kyber512", "ntt"),
            ("", "keccak", "permute"),
        )
        for backend, cycles in (("C", 900), ("neon", 360))
    ]
    path = saved("multiplier," + HEADER + "".join(rows))
    for table in ("products", "kernels", "keccak"):
        assert "2.50" in call("report", path, "--table", table).stdout


def test_a_mean_serves_only_where_there_is_no_median(saved):
    for columns, expected in (("mean,sd", (7, True)), ("mean,median", (5, False))):
        (series,) = inputs.read(saved(HEADER.replace("median", columns) + "P,saber,a,E,ns,7,5"))
        assert (series.entries[0].figure.value, series.entries[0].is_mean) == expected


def test_our_own_csv_reads_back(call, saved):
    path = saved(results(full_run(machine="=1+1")))
    before, after = (
        kemrank.load(path),
        kemrank.load(saved(call("report", path, "--format=csv").stdout)),
    )
    same = ["id", "operation", "unit", "machine", "kind"]
    assert before[same].equals(after[same])
    assert list(after["median"]) == pytest.approx(list(before["median"]))


@pytest.mark.parametrize("rest", ["250*", "250 (estimated)", "250 ± 40", "250 cycles"])
def test_a_mark_or_unit_does_not_hide_a_split_number(refusal, saved, rest):
    path = saved(f"{HEADER.strip()},note\nA72,saber,neon,encaps,cycles,118,{rest}\n")
    assert "line 2: 118,250 may be one number" in refusal("report", path)


def test_a_note_may_start_with_a_count(saved):
    (series,) = inputs.read(saved(f"{HEADER.strip()},note\nA72,saber,c,encaps,kc,118,250 runs\n"))
    assert [(e.figure.value, e.notes) for e in series.entries] == [(118e3, ("250 runs",))]
