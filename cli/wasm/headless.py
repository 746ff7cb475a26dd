"""Starts a headless browser with an empty profile and no network, and never leaves it behind."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli.wasm import tools
from kemrank.errors import UsageError

_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",  # Containers have little of it.
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.aboutwelcome.enabled": False,
    "browser.download.folderList": 2,  # That of browser.download.dir.
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


@dataclass(frozen=True)
class Browser:
    process: subprocess.Popen[bytes]
    home: Path

    def last_words(self) -> str:
        lines = (self.home / "log").read_text(errors="replace").strip().splitlines()
        return "".join(lines[-1:])[-200:]


def _arguments(program: tools.Program, profile: Path) -> list[str]:
    downloads = str(profile.with_name("downloads"))  # macOS's usual folder does not follow HOME.
    if program is tools.FIREFOX:
        preferences = {**_FIREFOX_PREFERENCES, "browser.download.dir": downloads}
        lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items())
        (profile / "user.js").write_text("".join(lines))
        return ["--headless", "--no-remote", "--profile", str(profile)]
    (profile / "Default").mkdir()
    settings = {"download": {"default_directory": downloads}}
    (profile / "Default" / "Preferences").write_text(json.dumps(settings))
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # It will not start otherwise.
    return [*_CHROMIUM_FLAGS, *as_root, f"--user-data-dir={profile}"]


@contextmanager
def _process_group() -> Iterator[int]:
    """Its leader kills it when our pipe closes, which happens even if this process is killed."""
    leader = ["/bin/sh", "-c", "read -r _; kill -s KILL 0"]
    with subprocess.Popen(leader, stdin=subprocess.PIPE, process_group=0) as guard:
        yield guard.pid


@contextmanager
def launch(program: tools.Program, address: str) -> Iterator[Browser]:
    with ExitStack() as stack:
        home = stack.enter_context(
            TemporaryDirectory(prefix="kemrank-", ignore_cleanup_errors=True)
        )
        profile, log = Path(home, "profile"), Path(home, "log")
        profile.mkdir()
        # What it writes outside its profile goes there too. Firefox as root needs its own home.
        places = ("HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
        variables = {**os.environ, **dict.fromkeys(places, home), "MOZ_CRASHREPORTER_DISABLE": "1"}
        reaping = stack.enter_context(ExitStack())  # After the group's end, which it waits for.
        group = stack.enter_context(_process_group())
        try:
            with log.open("wb") as output:
                process = subprocess.Popen(
                    [program.path, *_arguments(program, profile), address],
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    process_group=group,
                )
        except OSError as error:
            raise UsageError(f"cannot run {program.path}: {error.strerror}") from None
        reaping.callback(process.wait)
        reaping.callback(process.kill)  # It may have left the group.
        yield Browser(process, Path(home))
