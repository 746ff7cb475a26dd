"""`ssh:HOST`, against an sshd on the loopback address.

The board is this machine. For the static harness it poses as AArch64 and runs the harness under
QEMU, so those figures prove the plumbing and nothing else.
"""

import json
import os
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import psutil
import pytest

from kemrank.cli.builds import board_start
from kemrank.cli.hosts import remote
from kemrank.cli.setup import packages, paths
from kemrank.errors import UsageError

pytestmark = pytest.mark.xdist_group("ssh")

SUBSET = "-Dsets=kyber512 -Dmultipliers=ntt -Dbackends=ref,neon"
POSE_AS_ARM = """
case $SSH_ORIGINAL_COMMAND in
*"uname -sm"*) echo Linux aarch64; exit;;
*kemrank-harness*) SSH_ORIGINAL_COMMAND="exec qemu-aarch64 -cpu max ${SSH_ORIGINAL_COMMAND#exec }"
esac
"""
ON_THE_BOARD = ("--platform=ssh:board", "--ssh-build=board")
PASSWORD = "it's a $ecret"
# It remembers nothing, and like the real one it asks on a terminal unless told to read its input.
SUDO = f"""
while :; do
    case $1 in
    -V) exit;;
    -n) echo 'sudo: a password is required' >&2; exit 1;;
    -S) piped=yes;;
    -p) shift;;
    -*) ;;
    *) break;;
    esac
    shift
done
if [ "$piped" ]; then IFS= read -r typed
else printf 'Password: ' >/dev/tty && IFS= read -r typed </dev/tty; fi
[ "$typed" = {shlex.quote(PASSWORD)} ] || {{ echo 'sudo: incorrect password' >&2; exit 1; }}
echo "$*" >>"${{0%/*}}/as-root"
exec "$@"
"""
IN_A_TERMINAL = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


def find_sshd():
    return shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


class Board:
    """Has two names in a private ssh configuration: `board`, and `arm-board`."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "the board's cache"
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        kept = {k: v for k, v in os.environ.items() if k.startswith(("PIP_", "SSL_", "PATH"))}
        kept["PATH"] = f"{folder / 'tools'}:{kept['PATH']}"
        exports = shlex.join(f"{k}={v}" for k, v in {**kept, "XDG_CACHE_HOME": self.cache}.items())
        keys, config = [], []
        for name, pose in {"host": "", "board": "", "arm-board": POSE_AS_ARM}.items():
            key, login = folder / name, folder / f"{name}.sh"
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
            script(login, f'export {exports}\n{pose}\neval "$SSH_ORIGINAL_COMMAND"')
            keys.append(f'command="{login}" {key.with_suffix(".pub").read_text()}')
            config.append(f"Host {name}\n IdentityFile {key}")
        (folder / "keys").write_text("".join(keys[1:]))
        (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        config.append(f"Host *\n HostName 127.0.0.1\n Port {port}\n IdentitiesOnly yes")
        config.append(f" BatchMode yes\n UserKnownHostsFile {folder}/known")
        (folder / "config").write_text("\n".join(config))
        script(folder / "bin" / "ssh", f'exec {shutil.which("ssh")} -F {folder}/config "$@"')
        settings = [f"ListenAddress=127.0.0.1:{port}", f"HostKey={folder}/host", "PidFile=none"]
        settings += [f"AuthorizedKeysFile={folder}/keys", "StrictModes=no", "UsePAM=no"]
        settings += ["PasswordAuthentication=no", "KbdInteractiveAuthentication=no"]
        self.server = subprocess.Popen(
            [find_sshd(), "-D", "-e", "-f", os.devnull, *(f"-o{each}" for each in settings)],
            stderr=(folder / "log").open("w"),
        )
        while "listening" not in (folder / "log").read_text():
            assert self.server.poll() is None, (folder / "log").read_text()
            time.sleep(0.02)

    def borrow_python(self):
        """Spares the board the install of its Python packages."""
        folder = self.cache / "kemrank" / "python{}.{}".format(*sys.version_info)
        folder.mkdir(parents=True)
        script(folder / "bin" / "python", f'exec {shlex.quote(sys.executable)} "$@"')
        (folder / "installed.txt").write_text("\n".join([str(folder), *board_start.REQUIREMENTS]))

    def drop_connections(self):
        for child in psutil.Process(self.server.pid).children(recursive=True):
            if child.is_running() and child.name().startswith("sshd"):
                child.send_signal(signal.SIGKILL)


@pytest.fixture(scope="module")
def board(tmp_path_factory, pytestconfig):
    # Where a service manager runs, installing the server would also open it to the network.
    if not Path("/run/systemd/system").exists():
        server = packages.Need("sshd", lambda: bool(find_sshd()), {"apt-get": ["openssh-server"]})
        packages.offer([packages.SSH, server])
    if not find_sshd():
        pytest.skip("these tests need OpenSSH's sshd")
    if os.geteuid() == 0 and Path("/run").is_dir():
        Path("/run/sshd").mkdir(exist_ok=True)
    started = Board(tmp_path_factory.mktemp("board"))
    if not pytestconfig.getoption("--long"):
        started.borrow_python()
    yield started
    started.server.terminate()
    started.server.wait()


@pytest.fixture
def kemrank(kemrank, board, native):
    kemrank.use_subset(SUBSET)
    kemrank.env["PATH"] = f"{board.folder / 'bin'}:{kemrank.env['PATH']}"
    return kemrank


def run_briefly(kemrank, *arguments):
    (kemrank.folder / "brief.toml").write_text('measure = "quick"\nsets = "kyber512"\nseconds = 1')
    done = kemrank("run", "brief.toml", "--out", "out", *arguments)
    assert done.returncode == 0, done.stderr
    (run,) = json.loads((kemrank.folder / "out" / "results.json").read_text())["runs"]
    assert all(row["samples"] and row["check"]["passed"] for row in run["rows"])
    assert run["state"]["system"]
    return run


def test_the_board_builds_and_no_flag_reaches_a_shell(kemrank, board):
    marker = kemrank.folder / "marker"
    flags = shlex.join([f"-DA=$(touch {marker})", f"-DB=`touch {marker}`; touch {marker}"])
    run = run_briefly(kemrank, "--platform", "ssh:board", "--ssh-build", "board", "--cflags", flags)
    assert run["platform"] == "ssh:board"
    assert flags in run["build"]["flags"]
    assert list(board.cache.glob("kemrank/build/*/harness/kemrank-harness-selected"))
    assert not marker.exists()
    assert any(row["shares"].get("sampling") for row in run["rows"])


@pytest.mark.long
def test_an_arm_board_gets_a_static_harness(kemrank, board, qemu):
    if packages.is_arm_board():
        pytest.skip("an Arm machine has no cross compiler")
    run = run_briefly(kemrank, "--platform", "ssh:arm-board")
    assert "kyber512/neon/ntt" in {row["id"] for row in run["rows"]}
    assert "aarch64" in run["build"]["compiler"]
    (copy,) = board.cache.glob("kemrank/received/*/kemrank-harness")
    assert b"ld-linux-aarch64" not in copy.read_bytes()[:4096]


def test_a_dropped_connection_keeps_what_finished(kemrank, board):
    (kemrank.folder / "long.toml").write_text("seconds = 30")
    arguments = ["--platform", "ssh:board", "--ssh-build", "board", "--out", "out"]
    process = kemrank.start("run", "long.toml", *arguments)
    kemrank.wait_for_samples(process, "out")
    board.drop_connections()
    _, errors = process.communicate()
    assert process.returncode == 2, errors
    assert errors.endswith("kemrank: lost the connection to board\n")
    results = json.loads((kemrank.folder / "out" / "results.json").read_text())
    assert results["complete"] is False
    (run,) = results["runs"]
    assert run["state"]["system"]
    assert run["rows"]
    assert all(row["samples"] and row["check"]["passed"] for row in run["rows"])
    assert "kyber512" in (kemrank.folder / "out" / "report.md").read_text()


@pytest.fixture
def new_pi(board):
    """The board, for a user whose sudo needs a password. It gives the folder of its stand-ins."""
    tools = board.folder / "tools"
    script(tools / "id", "echo 1000")
    script(tools / "sudo", SUDO)
    yield tools
    shutil.rmtree(tools)


def at_a_terminal(kemrank, arguments, dialogue):
    """Answers each prompt in turn. It gives the exit status, and all that the terminal showed."""
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-c", IN_A_TERMINAL, sys.executable, "-m", "kemrank", *arguments]
    process = subprocess.Popen(command, cwd=kemrank.folder, env=kemrank.env, stdin=terminal)
    shown, seen = b"", 0
    while (ready := select.select([keyboard], [], [], 0.1)[0]) or process.poll() is None:
        shown += os.read(keyboard, 4096) if ready else b""
        if dialogue and dialogue[0][0].encode() in shown[seen:]:
            os.write(keyboard, f"{dialogue[0][1]}\n".encode())
            seen, dialogue = len(shown), dialogue[1:]
    os.close(keyboard)
    os.close(terminal)
    assert not dialogue, shown.decode()
    return process.returncode, shown.decode()


def test_sudo_asks_once_for_a_password_that_goes_nowhere_else(kemrank, new_pi):
    (kemrank.folder / "brief.toml").write_text('sets = "kyber512"\nseconds = 0.1')
    arguments = ["run", "brief.toml", *ON_THE_BOARD, "--sudo", "--out=out"]
    dialogue = [("password on board:", "wrong"), ("password on board:", PASSWORD)]
    status, shown = at_a_terminal(kemrank, arguments, dialogue)
    assert (status, "sudo: incorrect password" in shown) == (0, True), shown
    as_root = (new_pi / "as-root").read_text()
    commands = {line.partition("kemrank-harness ")[2].split()[0] for line in as_root.splitlines()}
    assert commands == {"list", "counter", "time", "profile"}
    assert PASSWORD not in shown + as_root + (kemrank.folder / "out/results.json").read_text()


def test_sudo_without_a_terminal_says_what_it_needs(board, new_pi, monkeypatch):
    monkeypatch.setenv("PATH", f"{board.folder / 'bin'}:{os.environ['PATH']}")
    host = remote.SshHost("board")
    with pytest.raises(UsageError, match="needs a password; run this from a terminal"):
        host.sudo(["true"])
    script(new_pi / "sudo", 'shift 2; exec "$@"')
    assert host.sudo(["true"]).password is None
    script(new_pi / "sudo", "exit 127")
    with pytest.raises(UsageError, match="board has no sudo"):
        host.sudo(["true"])


@pytest.mark.parametrize(
    ("dialogue", "status", "said"),
    [
        ([("[y/N]", "y"), ("Password:", PASSWORD), ("Password:", PASSWORD)], 0, "compiler"),
        pytest.param([("[y/N]", "\N{ETX}")], 130, "interrupted", marks=pytest.mark.long),
    ],
    ids=["yes", "Ctrl-C"],
)
def test_a_new_pi_offers_its_install_through_the_terminal(
    request, kemrank, board, new_pi, dialogue, status, said
):
    if sys.platform != "linux":
        pytest.skip("the board must be one that uses apt")
    hook = "import os\nos.geteuid = lambda: 1000\n"
    (new_pi / "sitecustomize.py").write_text(hook)
    script(new_pi / "pkg-config", "exit 1")
    script(new_pi / "c++", "! grep -q benchmark")
    installed = f"rm {new_pi}/pkg-config {new_pi}/c++"
    script(new_pi / "apt-get", f"case $* in *libbenchmark-dev*) {installed};; esac")
    python = board.cache / "kemrank" / "python{}.{}".format(*sys.version_info) / "bin" / "python"
    python.rename(real := python.with_name("real"))
    request.addfinalizer(lambda: real.replace(python))
    script(python, f'PYTHONPATH="$PYTHONPATH:{new_pi}" exec {shlex.quote(str(real))} "$@"')
    done, shown = at_a_terminal(kemrank, ["doctor", *ON_THE_BOARD], dialogue)
    assert (done, said in shown) == (status, True), shown


def test_a_refused_login_names_the_cause(kemrank):
    done = kemrank("check", "--platform", "ssh:host")
    assert done.returncode == 2
    assert "cannot reach host" in done.stderr
    assert "Permission denied" in done.stderr


@pytest.mark.parametrize(
    "name", ["", "-oProxyCommand=x", "a b", "a;b", "$(a)", "a`b`", "a\nb", "a@-b", "a'b", "a|b"]
)
def test_a_name_that_a_shell_could_misread_is_refused(name):
    with pytest.raises(UsageError, match="is not a host name"):
        remote.verify_destination(name)


def test_usual_names_are_accepted():
    names = ["pi", "pi@pi4.local", "192.0.2.1", "fe80::1%eth0", "ssh://pi@a-b:22", "a.b@[::1]"]
    assert [remote.verify_destination(name) for name in names] == [None] * len(names)


def test_a_board_installs_only_declared_dependencies():
    project = tomllib.loads((paths.SOURCES / "pyproject.toml").read_text())["project"]
    assert set(board_start.REQUIREMENTS) <= set(project["dependencies"])
