"""The whole AArch64 harness under QEMU, on Debian's Arm builds of PAPI and Google Benchmark.

The figures prove the plumbing and nothing else.
"""

import subprocess
import tempfile
from pathlib import Path

import pytest

import kemrank
from kemrank.cli.builds.builder import HARNESS
from kemrank.cli.checks.probe import Probe
from kemrank.cli.measure.outdir import OutputFolder
from kemrank.cli.measure.sampling import Sampling, choose_counter
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.native import Native
from kemrank.cli.selection import suites
from kemrank.cli.setup import packages, paths
from kemrank.errors import UsageError
from kemrank.reports.results import Build

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("arm-harness")]

DEVELOPMENT = ["libbenchmark-dev", "libpapi-dev", "libpfm4-dev"]
LIBRARIES = "usr/lib/aarch64-linux-gnu"
MOCKED = "tests/harness/mocked-harness"
# The harness treats a family's sets alike. The tests under QEMU check the library's other sets.
SUBSET = ["-Dsets=lightsaber,kyber512-90s,ml-kem-512,ntruhps2048509", "-Dmultipliers=ntt,toom"]
BOARDS = {
    # QEMU's own Cortex-A72 has AES and SHA-2, which a Pi 4 lacks.
    "Pi 4": ("cortex-a72", "0xd08", 0x887),
    "Pi 5": ("cortex-a76", "0xd0b", 0x119FFF),
}
CROSS_FILE = """
[binaries]
pkg-config = 'pkg-config'

[properties]
sys_root = '''{root}'''
pkg_config_libdir = '''{root}/{libraries}/pkgconfig'''

[built-in options]
cpp_args = ['''-isystem{root}/usr/include''', '''-isystem{root}/usr/include/aarch64-linux-gnu''']
cpp_link_args = ['''-Wl,-rpath-link,{root}/{libraries}''']
"""


def download(folder):
    """apt runs on private lists, so this needs no root and changes nothing on the system."""
    (folder / "lists" / "partial").mkdir(parents=True)
    (folder / "status").touch()
    private = [f"-oDir::State={folder}", f"-oDir::State::status={folder}/status"]
    private += [f"-oDir::Cache={folder}", "-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"]

    def apt(tool, *arguments):
        return subprocess.run(
            [tool, *private, *arguments], cwd=folder, capture_output=True, text=True
        )

    updated = apt("apt-get", "update")  # A third party's repository may have nothing for Arm.
    # The shared libraries have their versions in their names.
    words = apt("apt-cache", "depends", "--important", *DEVELOPMENT).stdout.split()
    names = {word for word in words if word.startswith(("libbenchmark", "libpapi", "libpfm"))}
    fetched = apt("apt-get", "download", *names.union(DEVELOPMENT))
    assert fetched.returncode == 0, updated.stderr + fetched.stderr
    for archive in folder.glob("*_arm64.deb"):
        subprocess.run(["dpkg", "-x", archive, folder / "root"], check=True)
    return folder / "root"


@pytest.fixture(scope="module")
def arm_root():
    if packages.manager() != "apt-get" or packages.is_arm_board():
        pytest.skip("needs apt and a cross compiler; on Arm, the other tests run the real harness")
    needs = [packages.aarch64_compiler(), packages.CROSS_CXX, packages.QEMU, packages.PKG_CONFIG]
    packages.ensure(needs)
    root = paths.cache() / "arm64-libraries"
    if not root.exists():
        with tempfile.TemporaryDirectory(dir=paths.cache()) as scratch:
            download(Path(scratch)).rename(root)
    return root


@pytest.fixture(scope="module")
def built(arm_root, cross_build):
    options = [*SUBSET, "-Dpapi=enabled"]
    options.append(f"--cross-file={paths.SOURCES}/cross/aarch64-linux-gnu.ini")
    text = CROSS_FILE.format(root=arm_root, libraries=LIBRARIES)
    return cross_build("arm-harness", text, options, [HARNESS, MOCKED])


@pytest.fixture
def on(built, arm_root, tmp_path):
    """Makes probes of a program on an emulated board. QEMU looks for files in its folder first."""
    (tmp_path / "lib").symlink_to("/usr/aarch64-linux-gnu/lib")
    (tmp_path / "proc").mkdir()
    source, shim = Path(__file__).with_name("mocks") / "hwcap.c", tmp_path / "hwcap.so"
    subprocess.run([packages.CROSS_GCC, "-shared", "-fPIC", source, "-o", shim], check=True)

    def probe(board, program=HARNESS, inject=True, **settings):
        cpu, part, hwcap = BOARDS[board]
        core = f"CPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: {part}"
        (tmp_path / "proc" / "cpuinfo").write_text(f"processor\t: 0\n{core}\n")
        variables = [f"LD_LIBRARY_PATH={arm_root / LIBRARIES}", "LD_PRELOAD=/hwcap.so"]
        settings |= {"hwcap": f"{hwcap:x}"} if inject else {}
        variables += [f"MOCK_{name.upper()}={value}" for name, value in settings.items()]
        emulator = ["qemu-aarch64", "-cpu", cpu, "-L", str(tmp_path)]
        emulator += [word for each in variables for word in ("-E", each)]
        return Probe((*emulator, str(built / program)))

    return probe


def backends(probe):
    return {entry.backend for entry in probe.catalogue().implementations if entry.runnable}


def test_the_feature_bits_choose_the_back_ends(on):
    assert backends(on("Pi 4")) == {"ref", "neon"}
    assert backends(on("Pi 4", inject=False)) == {"ref", "neon", "neon-aes"}
    assert backends(on("Pi 5")) == {"ref", "neon", "neon-aes", "neon-rdm"}


def test_a_pi_4_refuses_code_that_it_cannot_run(on):
    command = [*on("Pi 4").command, "answer", "kyber512-90s/neon-aes/ntt"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert (done.returncode, "that this CPU can run" in done.stderr) == (2, True)


@pytest.mark.parametrize("board", BOARDS)
def test_refused_counters_give_reasons_and_a_clock(on, board):
    """QEMU has no perf events, and answers a direct read of the cycle counter with SIGILL."""
    counter, unit = choose_counter(on(board), Sampling())
    reasons = {refusal.name: refusal.reason for refusal in counter.refused}
    assert (counter.name, unit) == ("clock", "ns")
    assert reasons["papi"].startswith(("adding PAPI_TOT_CYC", "PAPI_library_init"))
    assert "has no perf events" in reasons["perf"]
    with pytest.raises(UsageError, match="the counter papi cannot be used"):
        choose_counter(on(board), Sampling("papi"))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("papi", {"system": "linux"}),
        ("perf", {"system": "linux"}),
        ("kperf", {"system": "apple", "user": "root", "chip": "m4"}),
        ("selfcounts", {"system": "apple"}),
    ],
)
def test_each_mocked_counter_is_exact_as_arm_code(on, name, settings):
    harness, task = on("Pi 4", MOCKED, **settings), "kem:lightsaber/neon/ntt:decaps"
    with harness.ask(["time", name, "free", "1", "0"], [task]) as replies:
        choice, figures = replies
    assert (choice["unit"], figures) == ("cycles", {"round": [3000]})


def test_a_pi_4_checks_times_profiles_and_ranks_each_family(on, tmp_path):
    board = Native("native", BuildOptions())
    board.probe = on("Pi 4")
    board.catalogue = board.probe.catalogue()
    board.built = Build(name="emulated", compiler="", flags="", binary_sha256="")
    sampling = Sampling(processes=2, rounds=2, shares=True)
    tasks = [task for task in suites.SUITES["quick"].tasks(board.catalogue) if "/neon/" in task.id]
    tasks = [task for task in tasks if task.id.endswith("/ntt") or task.id.startswith("lightsaber")]
    tasks += list(
        {task.kind: task for task in board.catalogue.tasks if task.kind != "kem"}.values()
    )
    with OutputFolder(tmp_path / "out", "quick", board.catalogue.sets) as folder:
        folder.results.runs.append(run := board.start(sampling))
        board.measure(run, tasks, sampling, folder.save)
    frame = kemrank.load(folder.path)
    assert (len(frame), run.skipped) == (len(tasks), [])
    assert set(frame["scheme"][frame["tier"] == "tuned"]) == set(board.catalogue.sets)
    assert (set(frame["unit"]), set(frame["counter"])) == ({"ns"}, {"clock"})
    assert all(row.stack_bytes and row.shares for row in run.rows if row.kind == "kem")
