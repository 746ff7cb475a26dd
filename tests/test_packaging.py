"""The wheel, the install from git, and `meson install`, each used outside the checkout."""

import json
import os
import shlex
import site
import subprocess
import sys

import pytest

from kemrank.cli.builds import revision
from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths

SUBSET = "-Dsets=ml-kem-512 -Dmultipliers=ntt -Dbackends=ref,neon"
PLATFORMS = ["--platform=native", "--platform=model:a72"]
PROGRAM = """
#include <kemrank.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    static uint8_t pk[800], sk[1632], ct[768], sent[32], received[32];
    const kemrank_kem *kem = kemrank_find("ml-kem-512");
    if (!kem || kemrank_keygen(kem, pk, sk) || kemrank_encaps(kem, ct, sent, pk) ||
        kemrank_decaps(kem, received, ct, sk) || memcmp(sent, received, 32)) {
        return 1;
    }
    return puts(kemrank_id(kem)) < 0;
}
"""


def run(*command, cwd, **variables):
    env = {**tool_environment(), **variables}
    for name in ("PYTHONPATH", "KEMRANK_CACHE"):
        env.pop(name, None)
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, requirement):
    """Into a new environment, which borrows the dependencies from this one."""
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    pip = [folder / "env/bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(*pip, requirement, cwd=folder)
    return folder / "env/bin"


def wheel(folder):
    """Built from the sdist, so that both are tested."""
    build = [sys.executable, "-m", "build", "--no-isolation"]
    run(*build, "--outdir", folder, paths.SOURCES, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{paths.SOURCES.as_uri()}"


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=pytest.mark.long)])
def test_an_installed_kemrank_runs_its_main_job(tmp_path, a72, source):
    scripts = install(tmp_path, source(tmp_path))
    (tmp_path / "brief.toml").write_text('measure = "quick"\nseconds = 1')
    variables = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "KEMRANK_MESON_OPTIONS": SUBSET}
    run(
        scripts / "kemrank",
        "run",
        "brief.toml",
        *PLATFORMS,
        "--out",
        "out",
        cwd=tmp_path,
        **variables,
    )

    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["commit"][:12] == revision.commit()[:12]
    assert "ml-kem-512/neon/ntt" in {row["id"] for each in results["runs"] for row in each["rows"]}
    assert "ml-kem-512" in (tmp_path / "out" / "report.html").read_text()
    assert list(tmp_path.glob("cache/kemrank/build/*/build.ninja"))


def test_meson_install_serves_a_c_program(tmp_path, native):
    prefix = tmp_path / "prefix"
    options = ["-Dharness=disabled", f"--prefix={prefix}", "--libdir=lib", *SUBSET.split()]
    run("meson", "setup", "build", paths.SOURCES, *options, cwd=tmp_path)
    run("meson", "install", "-C", "build", cwd=tmp_path)
    installed = {str(p.relative_to(prefix)) for p in prefix.rglob("*") if p.is_file()}
    assert installed == {"include/kemrank.h", "lib/libkemrank.a", "lib/pkgconfig/kemrank.pc"}

    (tmp_path / "main.c").write_text(PROGRAM)
    search = os.fspath(prefix / "lib" / "pkgconfig")
    flags = run("pkg-config", "--cflags", "--libs", "kemrank", cwd=tmp_path, PKG_CONFIG_PATH=search)
    run("cc", "main.c", *shlex.split(flags), "-o", "main", cwd=tmp_path)
    assert run("./main", cwd=tmp_path).startswith("ml-kem-512/")
