"""Folders as people ship them: what is built from each, or what the refusal says."""

import ctypes
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from kemrank.cli.builds import toolchain
from kemrank.cli.main import main
from kemrank.cli.peers import own
from kemrank.cli.peers.discovery import symbols
from kemrank.cli.peers.linking import SHARED
from kemrank.cli.selection import suite_file
from kemrank.errors import UsageError
from kemrank.reports.read import store

NIST = "crypto_kem_{}"
long = pytest.mark.long


def sizes(stem="CRYPTO_", size=32):
    kinds = ("PUBLICKEY", "SECRETKEY", "CIPHERTEXT", "")
    return "".join(f"#define {stem}{kind}BYTES {size}\n" for kind in kinds)


def heads(names=NIST):
    return (
        f"int {names.format('keypair')}(unsigned char *pk, unsigned char *sk)",
        f"int {names.format('enc')}(unsigned char *ct, unsigned char *ss, const unsigned char *pk)",
        f"int {names.format('dec')}(unsigned char *ss, const unsigned char *ct, "
        "const unsigned char *sk)",
    )


def api(names=NIST, stem="CRYPTO_", size=32):
    return sizes(stem, size) + "".join(f"{head};\n" for head in heads(names))


def kem(top="", names=NIST, size=32, status=0):
    """A toy with no security. Its public key starts with what `mark` returns."""
    each = f"for (int i = 0; i < {size}; i++)"
    bodies = (
        f"randombytes(sk, {size}); sk[0] = mark(); {each} pk[i] = sk[i]; return {status};",
        f"randombytes(ss, {size}); {each} ct[i] = ss[i] ^ pk[i]; return 0;",
        f"{each} ss[i] = ct[i] ^ sk[i]; return 0;",
    )
    functions = (f"{head} {{ {body} }}\n" for head, body in zip(heads(names), bodies, strict=True))
    declared = "int randombytes(unsigned char *, unsigned long);\nint mark(void);\n"
    return f"{top}\n{declared}{''.join(functions)}"


def mark(value, name="mark"):
    return f"int {name}(void) {{ return {value}; }}\n"


def include(*names):
    return "".join(f'#include "{name}"\n' for name in names)


RIGHT, WRONG = mark(7), mark(9)
BASE = {"api.h": api(), "kem.c": kem()}
BROKEN = "#error wrong flags\n"
GENERATOR = "int randombytes(unsigned char *p, unsigned long n) { while (n) p[--n] = 4; return 0; }"
MAIN = "int main(void) { return 0; }\n"
TWINS = {
    "../slow/kem.c": kem(include("mark.h")),
    "../slow/mark.h": "#define mark slow",
    "mark.h": "#define mark quick",
    "mark.c": mark(7, "quick") + mark(9, "slow"),
    "api.h": api(),
}
PER_SET = {
    "api_40.h": api(NIST + "_Moss40", size=40),
    "api_32.h": api(NIST + "_Moss32"),
    "moss40.c": kem(include("api_40.h") + "#define mark other", NIST + "_Moss40", 40),
    "moss32.c": kem(include("api_32.h"), NIST + "_Moss32"),
    "mark.c": RIGHT + mark(9, "other"),
}
SAME_NAMES = {
    "a.h": api(size=40),
    "b.h": api(),
    "a.c": kem(include("a.h") + "static " + WRONG, size=40),
    "b.c": kem(include("b.h") + "static " + RIGHT),
}
TWO_KEMS = {
    "api.h": api("ref_{}") + api("fast_{}"),
    "ref.c": kem("static " + WRONG, "ref_{}"),
    "fast.c": kem("static " + RIGHT, "fast_{}"),
}
TWO_SIZES = {"api.h": sizes("A_", 40) + sizes("B_"), "kem.c": kem(RIGHT)}
TWO_MARKS = BASE | {"ref/mark.c": WRONG, "fast/mark.c": RIGHT}
TWO_HEADERS = {
    "api.h": api(),
    "kem.c": kem(include("p.h")),
    "a/p.h": "static " + WRONG,
    "b/p.h": "static " + RIGHT,
}

# The files, the keys of the suite file, and the files that are compiled.
SHIPPED = {
    "symlinked-source": (
        TWINS | {"kem.c": Path("../slow/kem.c")},
        {"sources": ["*.c"]},
        "kem.c mark.c",
    ),
    "link-as-text": (TWINS | {"kem.c": "../slow/kem.c"}, {"sources": ["*.c"]}, "kem.c mark.c"),
    "short-api-names": (
        {"api.h": api("birch_{}", "birch_"), "kem.c": kem(RIGHT, "birch_{}"), "none.S": ""},
        {"prefix": "birch_"},
        "kem.c",
    ),
    "no-api-h": (
        {"api_moss.h": api(NIST + "_Moss"), "moss.c": kem(RIGHT, NIST + "_Moss")},
        {},
        "moss.c",
    ),
    "code-in-subfolder": (
        BASE | {"hashing/mark.c": RIGHT, "test/mark.c": WRONG},
        {},
        "hashing/mark.c kem.c",
    ),
    "included-c-file": (
        {"api.h": api(), "kem.c": kem(include("mark.c")), "mark.c": RIGHT},
        {},
        "kem.c mark.c",
    ),
    "glob-takes-generator": (
        BASE | {"../shared/coins.c": GENERATOR, "../shared/mark.c": RIGHT},
        {"sources": ["*.c", "../shared/*.c"]},
        "../shared/mark.c kem.c",
    ),
}
BUILT = {
    "all-sets-in-api-h": (
        {
            "api.h": api("k512_ref_{}", "k512_ref_", 40) + api("k768_ref_{}", "k768_ref_"),
            "kem.c": kem(RIGHT, "k768_ref_{}"),
            "indcpa.c": kem("", "k768_ref_indcpa_{}"),
        },
        {},
        "kem.c",
    ),
    "include-and-src": (
        {"include/kem.h": api(), "src/kem.c": kem(include("kem.h")), "src/a b.c": RIGHT},
        {},
        "src/a b.c src/kem.c",
    ),
    "common-above": (
        {
            "api.h": api("P_crypto_kem_{}", "P_CRYPTO_"),
            "kem.c": kem(include("mark.h"), "P_crypto_kem_{}"),
            "../common/mark.h": "",
            "../common/x4/mark.c": RIGHT,
        },
        {},
        "../common/x4/mark.c kem.c",
    ),
    "programs-and-generators": (
        BASE | {"mark.c": RIGHT + GENERATOR, "rng.c": BROKEN + GENERATOR, "kat.c": WRONG + MAIN},
        {},
        "kem.c mark.c",
    ),
    "weak-default": (
        {"api.h": api(), "kem.c": kem("__attribute__((weak)) " + WRONG), "fast.c": RIGHT},
        {},
        "fast.c kem.c",
    ),
    "constructor": (
        {
            "api.h": api(),
            "kem.c": kem("int way = 9;\n" + mark("way")),
            "init.c": "extern int way; __attribute__((constructor)) static void f(void) {way = 7;}",
        },
        {},
        "init.c kem.c",
    ),
    "header-of-a-set": (PER_SET, {"header": "api_32.h"}, "mark.c moss32.c"),
    "header-picks-its-file": (SAME_NAMES, {"header": "b.h"}, "b.c"),
    "exclude": (TWO_MARKS, {"exclude": "ref"}, "fast/mark.c kem.c"),
}
BUILT_TOO = {
    "functions": (TWO_KEMS, {"functions": ["fast_keypair", "fast_enc", "fast_dec"]}, "fast.c"),
    "prefix": (TWO_KEMS, {"prefix": "fast_"}, "fast.c"),
    "sizes": (TWO_SIZES, {"sizes": ["B_PUBLICKEYBYTES", 32, 32, "B_BYTES"]}, "kem.c"),
    "no-header": ({"kem.c": kem(RIGHT)}, {"sizes": [32] * 4}, "kem.c"),
    "include-flag": (TWO_HEADERS, {"cflags": "-Ib"}, "kem.c"),
    "file-among-flags": (BASE | {"../mark.c": RIGHT}, {"cflags": "../mark.c"}, "../mark.c kem.c"),
    "lto": (BASE | {"sub/mark.c": RIGHT}, {"cflags": "-flto"}, "kem.c sub/mark.c"),
    "enum": (
        {
            "api.h": "enum {" + re.sub(r"#define (\w+) (\d+)", r"\1 = \2,", sizes()) + "};",
            "kem.c": kem(RIGHT),
        },
        {},
        "kem.c",
    ),
    "macros": (
        {"api.h": "#define crypto_kem_keypair make\n" + api(), "kem.c": kem(include("api.h"))}
        | {"mark.c": RIGHT},
        {},
        "kem.c mark.c",
    ),
    "no-status": (
        {
            "api.h": api().replace("int crypto_kem_k", "void crypto_kem_k"),
            "kem.c": kem(RIGHT, status="").replace("int crypto_kem_k", "void crypto_kem_k"),
        },
        {},
        "kem.c",
    ),
    "gathered": (
        BASE | {"mark.c": RIGHT, "all.c": include("kem.c", "mark.c")},
        {},
        "all.c kem.c mark.c",
    ),
    "included-by-a-program": (
        BASE | {"mark.c": RIGHT, "kat.c": include("kem.c") + MAIN},
        {},
        "kem.c mark.c",
    ),
    "parts-that-need-their-whole": (
        {"api.h": api(), "set.c": "#define N 7\n" + include("kem.c"), "kem.c": kem(mark("N"))},
        {},
        "kem.c set.c",
    ),
    "main-beside-the-kem": ({"api.h": api(), "kem.c": kem(RIGHT) + MAIN}, {}, "kem.c"),
    "named-generator": (
        {
            "api.h": api(),
            "kem.c": kem("#define randombytes my_randombytes\n" + RIGHT),
            "randombytes.c": GENERATOR.replace("randombytes", "my_randombytes"),
        },
        {},
        "kem.c",
    ),
    "unused-and-broken": (
        BASE | {"mark.c": RIGHT, "cycles.c": BROKEN + mark(1, "cycles")},
        {},
        "kem.c mark.c",
    ),
    "header-beside-its-code": (
        {"ref/api.h": api(), "ref/kem.c": kem(WRONG), "fast/api.h": api()}
        | {"fast/kem.c": kem(RIGHT)},
        {"header": "fast/api.h"},
        "fast/kem.c",
    ),
}
REFUSED = {
    "a-header-per-set": (PER_SET, {}, 'header = "api_32.h" or header = "api_40.h"'),
    "same-names": (SAME_NAMES, {}, 'header = "a.h" or header = "b.h"'),
    "two-kems": (TWO_KEMS, {}, 'functions = ["fast_keypair", "fast_enc", "fast_dec"] or func'),
    "two-sizes": (TWO_SIZES, {}, 'sizes = ["A_PUBLICKEYBYTES", '),
    "two-marks": (TWO_MARKS, {}, "define mark: fast/mark.c, ref/mark.c; name the others in `excl"),
    "two-headers": (TWO_HEADERS, {}, 'have p.h; choose one with cflags = "-Ia" or "-Ib"'),
    "a-collection": (
        {f"{name}/{file}": text for name in ("ref", "fast") for file, text in BASE.items()},
        {},
        "ending `path` in fast or ref",
    ),
    "broken-rival": (TWO_MARKS | {"fast/mark.c": BROKEN + RIGHT}, {}, "wrong flags"),
    "broken-rival-beside": (BASE | {"a.c": WRONG, "b.c": BROKEN + RIGHT}, {}, "if b.c is no part"),
    "broken-kem": (TWO_KEMS | {"fast.c": BROKEN + TWO_KEMS["fast.c"]}, {}, "wrong flags"),
    "spare-rival": (
        {"api.h": api(), "kem.c": kem("int b(void); int (*p)(void) = b;")}
        | {"ref.c": WRONG + mark(1, "b"), "fast.c": RIGHT},
        {},
        "several files define mark: fast.c, ref.c",
    ),
    "a-variant-by-macro": (
        BASE | {"mark.c": RIGHT, "fast.c": "#define FAST\n" + include("kem.c")},
        {},
        "fast.c, kem.c",
    ),
    "another-sets-code": (
        {"api.h": api("a_{}"), "kem.c": kem(RIGHT, "b_{}")},
        {},
        "the files define b_keypair instead",
    ),
    "lacking": (BASE, {}, "no file defines mark; name the files in `sources`"),
    "no-sizes": ({"kem.c": kem(RIGHT)}, {}, "or give the four in `sizes`"),
}


def write(folder, name, files, keys):
    """The folder of one implementation, and its table in a suite file."""
    for file, content in files.items():
        path = folder / name / "code" / file
        (folder / name / "code").mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_text(content + "\n")
    table = {"name": name, "path": f"{name}/code", "level": 1, **keys}
    return "[[implementations]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items())


@pytest.fixture(scope="module")
def compiler():
    return toolchain.native(None, "-O0")


def build(compiler, folder, files, keys):
    (folder / "suite.toml").write_text(write(folder, "toy", files, keys))
    (entry,) = suite_file.load(folder / "suite.toml").implementations
    return own.build(compiler, entry, folder, SHARED)[0]


class Peer(ctypes.Structure):
    _fields_ = (
        ("sizes", ctypes.c_size_t * 4),
        ("lend_coins", ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_size_t)),
        ("coins_drawn", ctypes.c_void_p),
        ("keygen", ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p)),
    )


def expect_right(guest, compiled):
    """The key shows whose `mark` ran, and whose generator."""
    peer, coins = Peer.in_dll(ctypes.CDLL(str(guest.file)), "kr_peer"), bytes(range(64))
    pk, sk = ctypes.create_string_buffer(64), ctypes.create_string_buffer(64)
    peer.lend_coins(coins, len(coins))
    assert (peer.keygen(pk, sk), list(peer.sizes)) == (0, [32] * 4)
    assert pk.raw[:32] == b"\7" + coins[1:32]
    assert " ".join(guest.files) == compiled


EVERY = SHIPPED | BUILT | BUILT_TOO


@pytest.mark.parametrize(
    "name", [*SHIPPED, *BUILT, *(pytest.param(name, marks=long) for name in BUILT_TOO)]
)
def test_the_right_code_is_built(compiler, tmp_path, name):
    files, keys, compiled = EVERY[name]
    expect_right(build(compiler, tmp_path, files, keys), compiled)


@long
@pytest.mark.parametrize("name", ["link-as-text", "common-above", "programs-and-generators", "lto"])
def test_clang_finds_the_same(clang, tmp_path, name):
    files, keys, compiled = EVERY[name]
    expect_right(build(toolchain.native(clang, "-O0"), tmp_path, files, keys), compiled)


@pytest.mark.parametrize("name", REFUSED)
def test_nothing_is_guessed(compiler, tmp_path, name):
    files, keys, message = REFUSED[name]
    with pytest.raises(UsageError, match=re.escape(message)):
        build(compiler, tmp_path, files, keys)


def test_a_run_records_the_files_and_prints_why_one_fails(native, tmp_path, capsys):
    suite = 'measure = "quick"\nsets = "lightsaber"\noperations = "encaps"\nseconds = 0.1\n'
    suite += write(tmp_path, "elm", *SHIPPED["code-in-subfolder"][:2])
    suite += write(tmp_path, "larch", {"api.h": api(), "kem.c": kem(RIGHT, status=32)}, {})
    (tmp_path / "suite.toml").write_text(suite)
    assert main(["run", f"{tmp_path}/suite.toml", "--platform=native", f"--out={tmp_path}/o"]) == 1
    assert "round trip 0: keygen failed with status 32" in " ".join(capsys.readouterr().out.split())
    rows = {row.id: row for row in store.load(tmp_path / "o" / "results.json").runs[0].rows}
    assert rows["elm/peer-elm/own"].peer.files == ["hashing/mark.c", "kem.c"]
    assert rows["elm/peer-elm/own"].samples and not rows["larch/peer-larch/own"].samples


def test_the_symbols_of_a_mac(clang, tmp_path):
    if not (nm := shutil.which("llvm-nm")):
        pytest.skip("needs llvm-nm")
    text = "int b(void); __attribute__((weak)) int w(void) { return 1; }\n"
    (tmp_path / "a.c").write_text(text + "__attribute__((constructor)) void a(void) { b(); }")
    subprocess.run([clang, "--target=arm64-apple-macos12", "-c", "a.c"], cwd=tmp_path, check=True)
    assert symbols.read(nm, tmp_path / "a.o") == symbols.Table({"a"}, {"w"}, {"b"}, True)
    said = 'Undefined symbols for architecture arm64:\n  "_b", referenced from:\n      _a in a.o'
    assert symbols.undefined(said) == ["b"]
