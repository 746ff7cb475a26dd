"""`kemrank tune --emit`."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
import synthetic

from kemrank.cli.emit import folder, package, sources
from kemrank.cli.jobs import emitter
from kemrank.cli.main import main
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import tuning

PORTABLE = Id("lightsaber/ref/schoolbook")
WATCHER = """
#include <string.h>
#include <valgrind/memcheck.h>
#include "NAME.h"

static int16_t a[2048], b[2048], c[2048];
static uint8_t seen[2][1 << 18];

static __attribute__((noinline)) void stack(uint8_t *copy)
{
    volatile uint8_t area[sizeof *seen];
    for (size_t i = 0; i < sizeof area; i++) {
        if (copy)
            copy[i] = area[i];
        area[i] = 0;
    }
}

/* Under Valgrind the operands are secret. Otherwise, two products must leave the same stack. */
int main(void)
{
    static volatile int round;
    for (round = -1; round < 2; round++) {
        for (int i = 0; i < 2048; i++)
            a[i] = (int16_t)(i * (round + 3) % 2039), b[i] = (int16_t)((i + round + 1) % 3 - 1);
        VALGRIND_MAKE_MEM_UNDEFINED(a, sizeof a);
        VALGRIND_MAKE_MEM_UNDEFINED(b, sizeof b);
        stack(NULL);
        NAME_mul_small(c, a, b);
        stack(RUNNING_ON_VALGRIND ? NULL : seen[round > 0]);
    }
    int left = 0;
    for (size_t i = 0; i < sizeof *seen; i++)
        left += seen[0][i] != seen[1][i];
    return left > 8; /* One word may be the count of rounds. */
}
"""


def emit(platform, name, top):
    """From the shared build, and without the self-test."""
    multiplier = emitter._multiplier(platform, name.set.replace("-", "_"), name)
    found = sources.gather(platform.builder, name, multiplier.table)
    folder.write(top, package.texts(multiplier, found, "A test chose it."))


def shell(command, where):
    return subprocess.run(command, shell=True, cwd=where, capture_output=True, text=True)


def readme_commands(where):
    return re.findall(r"(?m)^    (.+)", (where / "README.md").read_text())


def test_the_readme_s_command_builds_it_and_the_self_test_catches_a_fault(native, tmp_path):
    emit(native, PORTABLE, tmp_path)
    assert "Apache License" in (tmp_path / "LICENSE").read_text()
    (command,) = readme_commands(tmp_path)
    command = command.replace("-O3", "-O0 -Wall -Wextra -Werror")
    assert shell(command, tmp_path).stdout == "lightsaber: 80 of 80 cases passed\n"

    config = tmp_path / "src/config.h"
    config.write_text(config.read_text().replace("KR_WRAP (-1)", "KR_WRAP (1)"))
    done = shell(command, tmp_path)
    assert (done.returncode, done.stdout[:27]) == (1, "FAILED lightsaber_mul_small")


@pytest.mark.long
def test_a_fault_that_only_extreme_inputs_show_is_not_emitted(native, tmp_path, monkeypatch, capfd):
    gather = sources.gather

    def planted(*arguments):
        found = gather(*arguments)
        name = "polymul_ntt_kyber_multiplier.c"
        right = "    kyber_to_standard(lhs, lhs);"
        wrong = f"{right} *(int16_t *)lhs += a[0] + a[1] + a[2] == 3 * (1 - KR_Q);"
        return replace(found, files=found.files | {name: found.files[name].replace(right, wrong)})

    monkeypatch.setattr(sources, "gather", planted)
    choices = {tuning.Key(tuning.DEFAULTS, "ref", "kyber512"): "ntt"}
    assert emitter.Emitter(tmp_path, native, ["kyber512"]).emit(choices, synthetic.run([]))
    assert "self-test says: FAILED kyber512_mul_small, lowest by" in capfd.readouterr().err
    assert not list(tmp_path.iterdir())


def test_only_its_own_unchanged_files_are_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    folder.write(tmp_path, {"Makefile": "1", "src/old.c": "1"})
    folder.write(tmp_path, {"Makefile": "2", "src/new.c": "2"})
    left = {path.name for path in tmp_path.rglob("*.*")}
    assert left == {"notes.txt", "new.c", folder.RECORD}
    for name in ("Makefile", "src/new.c", "src/mine.c", folder.RECORD):
        shutil.copytree(tmp_path, copy := tmp_path.with_name(f"{tmp_path.name}-copy"))
        (copy / name).write_text("mine")
        with pytest.raises(UsageError, match="not as kemrank wrote it"):
            folder.write(copy, {"Makefile": "3"})
        assert (copy / name).read_text() == "mine"
        shutil.rmtree(copy)


@pytest.mark.parametrize(
    ("sets", "obstacle", "cause"),
    [
        (["lightsaber"], "out/README.md", "README.md is not as kemrank wrote it"),
        (["lightsaber", "ntru-hps2048509"], "out/ntru_hps2048509/LICENSE", "LICENSE is not as"),
        (["lightsaber"], "out", "out is not a folder"),
    ],
)
def test_a_user_s_file_is_refused_before_the_search(capfd, tmp_path, sets, obstacle, cause):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    only = (f"--only={name}" for name in sets)
    assert main(["tune", "--platform=model:a72", *only, f"--emit={tmp_path / 'out'}"]) == 2
    (said,) = capfd.readouterr().err.splitlines()
    assert cause in said


@pytest.mark.long
@pytest.mark.parametrize("name", ["kyber512", "lightsaber", "ntru-hps2048509"])
def test_every_native_multiplier_is_exact_constant_time_and_wiped(native, clang, tmp_path, name):
    ids = [e.id for e in native.catalogue.implementations if e.set == name and e.runnable]
    for each in ids:
        where = tmp_path / each.replace("/", "-")
        emit(native, each, where)
        assert shell(f"make check CC={clang} CFLAGS='-Wall -Wextra -Werror'", where).returncode == 0
        prefix = name.replace("-", "_")
        (where / "watch.c").write_text(WATCHER.replace("NAME", prefix))
        command = f"make clean all && cc -O1 -Wl,-z,now watch.c lib{prefix}.a && ./a.out"
        if each.backend != "avx512":  # which Valgrind cannot run
            command += " && valgrind -q --error-exitcode=1 ./a.out"
        done = shell(command, where)
        assert done.returncode == 0, (each, done.stderr)

    api = where / f"{prefix}.c"
    right = api.read_text()
    for line, planted, branches in (
        ("KR_COMMON_NAME(wipe_stack)(FRAME", "(void)(FRAME", False),
        ("    pad(padded, b);", '    pad(padded, b); if (b[0]) __asm__ volatile("nop");', True),
    ):
        api.write_text(right.replace(line, planted))
        done = shell(command, where)
        assert done.returncode == 1
        assert ("uninitialised" in done.stderr) == branches


@pytest.mark.long
def test_a_model_s_winners_cross_build_and_link_into_one_program(kemrank):
    kemrank.use_subset("--werror -Dsets=lightsaber,saber")
    only = ["--only=lightsaber/neon/toom", "--only=saber/neon/tmvp"]
    done = kemrank("tune", "--platform=model:a72", *only, "--seconds=0", "--emit=out")
    assert done.returncode == 0, done.stderr
    top = kemrank.folder / "out"
    for name in ("lightsaber", "saber"):
        assert f"{name}: 80 of 80" in shell("make check", top / name).stdout
    cross = readme_commands(top / "saber")[1]
    whole = "-Wl,--whole-archive ../lightsaber/liblightsaber.a -Wl,--no-whole-archive"
    assert "80 of 80" in shell(cross.replace(" &&", f" {whole} &&"), top / "saber").stdout


@pytest.mark.long
@pytest.mark.parametrize(
    ("ring", "prefix"),
    [
        (["x^97-x-1 mod 4591", "--small=1"], "ring97_4591"),
        (["x^96-x^48+1 mod 2^16"], "ring96_65536"),
    ],
)
def test_a_user_s_ring_is_emitted(kemrank, ring, prefix):
    kemrank.use_subset("--werror -Dsets=lightsaber")
    done = kemrank("tune", "--ring", *ring, "--seconds=0", "--emit=out")
    assert done.returncode == 0, done.stderr
    (command, *_) = readme_commands(kemrank.folder / "out")
    assert shell(command, kemrank.folder / "out").stdout == f"{prefix}: 20 of 20 cases passed\n"
