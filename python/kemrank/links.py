"""In a clone, this package's folders are symbolic links, which a ZIP or a copy can lose."""

import shlex
import sys
from pathlib import Path

FOLDERS = ("cli", "cores", "hardware", "manifest", "model", "reports")


def expect_all() -> None:
    """Ends the program unless they are there. No script could even import its first module."""
    package = Path(__file__).resolve().parent
    in_a_clone = (package.parent.parent / "meson.build").exists() and package.match("python/*")
    if in_a_clone and not all((package / name).is_symlink() for name in FOLDERS):
        names, targets = " ".join(FOLDERS), " ".join(f"../../{name}" for name in FOLDERS)
        mend = f"(cd {shlex.quote(str(package))} && rm -rf {names} && ln -s {targets} .)"
        lost = "this copy has lost its symbolic links, as a ZIP can"
        print(f"kemrank: {lost}; use `git clone`, or run: {mend}", file=sys.stderr)
        sys.exit(2)
