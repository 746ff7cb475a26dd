"""The tarball of `npm pack`, installed in an empty folder. wasm/test holds what runs there."""

import gzip
import json
import platform
import re
import shutil
import subprocess
from dataclasses import asdict

import pytest

from kemrank.cli.checks import vectors
from kemrank.cli.wasm import npm, tools
from kemrank.cli.wasm.build import SOURCES
from kemrank.reports import sets

pytestmark = pytest.mark.xdist_group("webassembly")

DOWNLOAD_LIMIT = 60_000


def run_node(folder, *arguments):
    return subprocess.run([tools.NODE.path, *arguments], cwd=folder, capture_output=True, text=True)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture(scope="module")
def project(node, tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    install = [tools.NPM.path, "install", "--offline", "--no-audit", f"--prefix={folder}"]
    npm.run("npm install", [*install, str(tarball)], folder)
    (folder / "node_modules/@noble").symlink_to(npm.install(SOURCES / "peers") / "@noble")
    shutil.copytree(SOURCES / "test", folder / "test")
    (folder / "test/package.json").write_text('{"type": "module"}')
    plan = {
        "ids": [entry.id for entry in node.catalogue.implementations],
        "corners": {s: list(map(asdict, vectors.corner_cases(s).calls)) for s in sets.KNOWN},
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    return folder


@pytest.mark.parametrize("file", sorted(path.name for path in SOURCES.glob("test/*.test.js")))
def test_installed(project, file):
    done = run_node(project, "--test-reporter=tap", f"test/{file}")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^# pass [1-9]", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("old", "new", "moment"),
    [
        ("bytes.fill(0, page, end);", "", "the first keygen"),
        ("bytes.fill(0, wipeFrom, stackTop);", "", "the first keygen"),
        ("this.stackBytes - STACK_MARGIN", "this.stackBytes / 4", "the second keygen"),
    ],
)
def test_a_gap_in_the_wiping_is_caught(project, plant, tmp_path, old, new, moment):
    """The C code wipes only secrets, so Saber's matrix is left for the package to clear."""
    shutil.copytree(project, tmp_path, symlinks=True, dirs_exist_ok=True)
    plant(tmp_path / "node_modules/kemrank/src/kem.js", old, new)
    done = run_node(tmp_path, "--test-name-pattern=saber/wasm-simd/ntt", "test/wiping.test.js")
    assert done.returncode == 1
    assert f"memory differs after {moment}" in done.stdout


def test_the_readme_example_runs(project):
    readme = (project / "node_modules/kemrank/README.md").read_text()
    example = re.search(r"```js\n(.*?)```", readme, re.DOTALL)[1]
    compare = "console.log(Buffer.compare(received, sharedSecret), received.length)"
    done = run_node(project, "--input-type=module", "-e", example + compare)
    assert (done.stdout, done.stderr) == ("0 32\n", "")


def test_an_engine_without_simd_gets_ref(project):
    """On x86-64, V8 really has no SIMD without SSE4.1."""
    real = platform.machine() == "x86_64"
    script = (
        ("" if real else "WebAssembly.validate = () => false;")
        + """
        const { load } = await import("kemrank");
        for (const set of ["ml-kem-768", "kyber512", "saber", "ntru-hps2048509"]) {
          const { id, keygen, encaps, decaps } = await load(set);
          const keys = keygen(), sent = encaps(keys.publicKey);
          const same = sent.sharedSecret.join() === decaps(sent.ciphertext, keys.secretKey).join();
          console.log(id.split("/")[1], same);
        }
        await load("saber/wasm-simd");
    """
    )
    flags = ["--no-enable-sse4-1"] if real else []
    done = run_node(project, *flags, "--input-type=module", "-e", script)
    assert done.stdout == "ref true\n" * 4
    assert "saber/wasm-simd needs WebAssembly SIMD, which this engine lacks" in done.stderr


def test_ml_kem_alone_is_a_small_download(project, tmp_path):
    """The files that are counted, the fallback among them, are shown to be enough."""
    package, small = project / "node_modules/kemrank", tmp_path / "node_modules/kemrank"
    names = ["package.json", "src/ml-kem.js", "src/loader.js", "src/files.js", "src/kem.js"]
    names += ["modules/ml-kem.wasm-simd.wasm", "modules/ml-kem.ref.wasm"]
    for name in names:
        (small / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(package / name, small / name)
    script = """
        import { load, sets } from "kemrank/ml-kem";
        for (const id of sets.flatMap((set) => [set, `${set}/ref`])) (await load(id)).keygen();
    """
    done = run_node(tmp_path, "--input-type=module", "-e", script)
    assert done.returncode == 0, done.stderr
    assert sum(len(gzip.compress((small / name).read_bytes())) for name in names) < DOWNLOAD_LIMIT


def test_it_ships_the_modules_that_are_checked_and_little_else(node, project):
    package = project / "node_modules/kemrank"
    assert names_in(package) == {"LICENSE", "README.md", "package.json", "src", "cjs", "modules"}
    assert names_in(package / "src") == names_in(SOURCES / "src")
    shipped, checked = (
        {path.name: path.read_bytes() for path in folder.glob("modules/*.*.wasm")}
        for folder in (package, node.folder)
    )
    assert len(shipped) == len(names_in(package / "modules")) == 10
    assert shipped == checked
