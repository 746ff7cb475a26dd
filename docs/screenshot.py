"""Redoes docs/report.png, the top of a report.html, with Chromium.

./kemrank run --out DIR && python3 docs/screenshot.py DIR/report.html
"""

import argparse
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

SIZE = "1240,1344"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="a report.html")
    page = parser.parse_args().page
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not browser:
        parser.error("install chromium, or set CHROMIUM to its path")
    if not page.is_file():
        parser.error(f"{page} is not a file")
    with TemporaryDirectory() as profile:
        options = [
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-first-run",
            "--hide-scrollbars",
            "--virtual-time-budget=20000",
            f"--user-data-dir={profile}",
            f"--window-size={SIZE}",
            f"--screenshot={Path(__file__).resolve().with_name('report.png')}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        subprocess.run([browser, *options, page.resolve().as_uri()], check=True)


if __name__ == "__main__":
    main()
