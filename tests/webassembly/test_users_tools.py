"""The tarball under its users' compilers, bundlers and test runners."""

import json
import shutil
import socket
import subprocess
from queue import SimpleQueue

import pytest

from kemrank.cli.setup import packages
from kemrank.cli.wasm import headless, npm, tools
from kemrank.cli.wasm.build import SOURCES
from kemrank.cli.wasm.server import serve

pytestmark = pytest.mark.xdist_group("webassembly")

ID = "ml-kem-768/wasm-simd/ntt"
IMPORT = 'import { load } from "kemrank/ml-kem";\n'
PRINT = 'load("ml-kem-768").then((kem) => console.log(kem.id));\n'
OLD_NODE = "--no-experimental-require-module"
JEST = """
const { InvalidKeyError, load, sets } = require("kemrank/ml-kem");
test("three sets", () => expect(sets).toHaveLength(3));
test("an exchange", async () => {
  const { keygen, encaps, decaps } = await require("kemrank").load("saber");
  const keys = keygen(), sent = encaps(keys.publicKey);
  expect(decaps(sent.ciphertext, keys.secretKey)).toEqual(sent.sharedSecret);
});
test("a refusal", async () => {
  const { encaps, sizes } = await load("ml-kem-768");
  expect(() => encaps(new Uint8Array(sizes.publicKey).fill(255))).toThrow(InvalidKeyError);
});
"""
PAGE = """
const tell = (text) => fetch(%s, { method: "POST", mode: "no-cors", body: JSON.stringify(text) });
load("ml-kem-768").then((kem) => tell(kem.id), (error) => tell(String(error)));
"""


class Project:
    def __init__(self, folder):
        self.folder = folder

    def install(self, *wanted):
        options = ["--ignore-scripts", "--no-audit", "--no-fund", f"--prefix={self.folder}"]
        npm.run("npm install", [tools.NPM.path, "install", *options, *wanted], self.folder)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def run(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def node(self, *arguments):
        return self.run(tools.NODE.path, *arguments)

    def tool(self, name, *arguments):
        """One of those that wasm/package.json pins."""
        npm.run(name, [str(npm.install(SOURCES) / ".bin" / name), *arguments], self.folder)

    def id_in_a_browser(self, start):
        """`start` gets the page's script and our server's address, and gives the page's address."""
        packages.ensure([tools.CHROMIUM.need])
        told = SimpleQueue()
        with serve(self.folder, lambda _, text: told.put(text)) as ours:
            page = start(IMPORT + PAGE % json.dumps(f"{ours}tell"), ours)
            with headless.launch(tools.CHROMIUM, page):
                return told.get(timeout=300)


@pytest.fixture(scope="module")
def installed(tarball, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("installed"))
    project.install("--offline", str(tarball))
    return project.folder


@pytest.fixture
def project(installed, tmp_path):
    return Project(shutil.copytree(installed, tmp_path / "my project"))


def as_old_node(project):
    """The options of a Node that cannot require an ES module."""
    return [OLD_NODE] if project.node(OLD_NODE, "-e", "")[0] == 0 else []


def test_both_entry_points_can_be_required_and_share_their_error(project):
    script = """
        const { load, InvalidKeyError } = require("kemrank/ml-kem");
        console.log(InvalidKeyError === require("kemrank").InvalidKeyError);
    """
    assert project.node(*as_old_node(project), "-e", script + PRINT) == (0, f"true\n{ID}\n")


def test_a_node_that_can_require_modules_gets_only_one_copy(project):
    script = """
        const one = process.features.require_module ?? false;
        const { load } = require("kemrank");
        import("kemrank").then((imported) => console.log((imported.load === load) === one));
    """
    assert project.node("--no-warnings", "-e", script) == (0, "true\n")


@pytest.mark.parametrize("module", ["commonjs", pytest.param("node16", marks=pytest.mark.long)])
def test_typescript_compiles_to_commonjs_that_runs(project, module):
    project.write("app.ts", f'{IMPORT}{PRINT}// @ts-expect-error\nvoid (() => load("saber"));\n')
    quick = ["--skipDefaultLibCheck", "--strict"]
    project.tool("tsc", *quick, "--target", "es2022", "--module", module, "app.ts")
    assert project.node(*as_old_node(project), "app.js") == (0, f"{ID}\n")


@pytest.mark.parametrize(("kind", "bundle"), [("cjs", "dist/main.cjs"), ("esm", "dist/main.mjs")])
def test_a_bundle_for_node_finds_the_package_or_a_copy_of_its_modules(project, kind, bundle):
    project.write("main.mjs", IMPORT + PRINT)
    options = ["--bundle", "--platform=node", f"--format={kind}", f"--outfile={bundle}"]
    project.tool("esbuild", "main.mjs", *options)
    assert project.node(bundle) == (0, f"{ID}\n")

    away = (project.folder / "node_modules").rename(project.folder / "away")
    status, said = project.node(bundle)
    assert (status, "ENOENT" in said, "load(id, { locate })" in said) == (1, True, True), said

    (away / "kemrank/modules").rename(project.folder / "modules")
    assert project.node(bundle) == (0, f"{ID}\n")


@pytest.mark.long
def test_a_classic_script_finds_the_modules_beside_its_folder(project):
    def bundle(script, address):
        project.write("page.js", script)
        project.tool("esbuild", "page.js", "--bundle", "--outfile=dist/page.js")
        project.write("index.html", '<script src="dist/page.js"></script>')
        return address

    shutil.copytree(project.folder / "node_modules/kemrank/modules", project.folder / "modules")
    assert project.id_in_a_browser(bundle) == ID


@pytest.mark.long
def test_jest(project):
    project.install("jest@29.7.0", "jest-environment-jsdom@29.7.0")
    project.write("kem.test.js", JEST)
    for environment in ("node", "jsdom"):
        status, said = project.node("node_modules/.bin/jest", f"--env={environment}")
        assert (status, "3 passed" in said) == (0, True), said


@pytest.mark.long
@pytest.mark.parametrize(
    ("command", "settings"),
    [("dev", "{}"), ("dev", '{ optimizeDeps: { exclude: ["kemrank"] } }'), ("preview", "{}")],
)
def test_vite(request, project, command, settings):
    def start(script, _):
        project.write("page.js", script)
        project.write("index.html", '<script type="module" src="/page.js"></script>')
        project.write("vite.config.mjs", f"export default {settings};")
        vite = [tools.NODE.path, "node_modules/vite/bin/vite.js"]
        if command == "preview":
            npm.run("vite build", [*vite, "build"], project.folder)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        server = subprocess.Popen(
            [*vite, command, "--host=127.0.0.1", f"--port={port}", "--strictPort"],
            cwd=project.folder,
            stdin=subprocess.PIPE,  # It ends when its input does.
            stdout=subprocess.PIPE,
            text=True,
        )
        request.addfinalizer(server.wait)
        request.addfinalizer(server.kill)
        assert any(str(port) in line for line in server.stdout)
        return f"http://127.0.0.1:{port}/"

    project.install("vite@6.4.6")
    assert project.id_in_a_browser(start) == ID
