"""A damaged ACVP file is refused in one line, or gives only requests that the probe can take."""

import json
import re

from kemrank.cli.checks import acvp, acvp_folder, vectors

SIZES = vectors.read_json(vectors.VECTORS / "kat-digests.json")


def documents():
    """Of the right shape. The reader does not judge the values."""
    keygen, others = [], []
    for name in "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024":
        ek, dk, c = ("A5" * SIZES[name.lower()][f"{each}_bytes"] for each in ("pk", "sk", "ct"))
        seed = "5A" * 32
        test = {"tcId": 1, "d": seed, "z": seed, "ek": ek, "dk": dk}
        keygen.append({"parameterSet": name, "tests": [test]})
        for function, test in {
            "encapsulation": {"ek": ek, "m": seed, "c": c, "k": seed},
            "decapsulation": {"dk": dk, "c": c, "k": seed},
            "encapsulationKeyCheck": {"ek": ek, "testPassed": False},
            "decapsulationKeyCheck": {"dk": dk, "testPassed": True},
        }.items():
            tests = [{"tcId": 2, **test}]
            others.append({"parameterSet": name, "function": function, "tests": tests})
    return [{"testGroups": keygen}, {"testGroups": others}]


def test_a_damaged_acvp_file(fuzz, tmp_path):
    def encoded(document):
        return json.dumps(document).encode()

    def read(*contents):
        for folder, data in zip(acvp.FOLDERS, contents, strict=True):
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / acvp_folder.FILE).write_bytes(data)
        return acvp.load(tmp_path).batches

    def damaged(document):
        return fuzz.damaged_tree(document).map(encoded) | fuzz.damaged_bytes(encoded(document))

    first, second = documents()
    assert [len(batch.calls) for batch in read(encoded(first), encoded(second)).values()] == [5] * 3
    pairs = damaged(first).map(lambda data: (data, encoded(second)))
    pairs |= damaged(second).map(lambda data: (encoded(first), data))

    @fuzz(120, pairs)
    def check(contents):
        for name, batch in (fuzz.attempt(read, *contents) or {}).items():
            pk, sk, ct = (SIZES[name][f"{each}_bytes"] for each in ("pk", "sk", "ct"))
            wanted = {"keygen": [64], "encaps": [pk, 32], "decaps": [ct, sk]}
            for call in batch.calls:
                assert [len(each) / 2 for each in call.inputs] == wanted[call.operation]
                assert re.fullmatch("[0-9a-f]+", "".join(call.inputs))
