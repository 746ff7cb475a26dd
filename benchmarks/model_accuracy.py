"""Models other people's assembly kernels, and compares with the times that they published.

The kernels come from the copy of AWS-LC that peers/Cargo.lock pins, so this needs cargo. That copy
may be later than the one that was timed.
"""

import json
import subprocess
import tempfile
import tomllib
from pathlib import Path
from statistics import median
from typing import Any

from kemrank.cli import paths
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.model import Modelled
from kemrank.model.bench import Bench
from kemrank.model.emulator import HEAP
from kemrank.model.image import Image

KERNELS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["kernel"]
INCLUDES = ("include", "third_party/s2n-bignum/s2n-bignum-imported/include")
BUFFER_BYTES = 5 * 1024 + 64
CALLS = 6


def aws_lc() -> Path:
    manifest = paths.SOURCES / "peers" / "Cargo.toml"
    command = ["cargo", "metadata", "--locked", "--format-version=1", f"--manifest-path={manifest}"]
    packages = json.loads(subprocess.check_output(command))["packages"]
    crate = next(each for each in packages if each["name"] == "aws-lc-sys")
    return Path(crate["manifest_path"]).with_name("aws-lc")


def link(platform: Modelled, program: Path) -> Image:
    root = aws_lc()
    sources = dict.fromkeys(kernel["file"] for kernel in KERNELS)
    flags = ["-static", "-nostdlib", "-Wl,-e,0", *(f"-I{folder}" for folder in INCLUDES)]
    command = [*platform.builder.toolchain.cc, *flags, *sources, "-o", str(program)]
    subprocess.run(command, cwd=root, check=True)
    return Image(program)


def cycles(bench: Bench, kernel: dict[str, Any]) -> int:
    arguments = [
        HEAP + index * BUFFER_BYTES if value == "buffer" else value
        for index, value in enumerate(kernel["arguments"])
    ]
    return [bench.timed.call(kernel["function"], *arguments) for _ in range(CALLS)][-1].cycles


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        image = None
        for platform in registry.create(registry.MODEL_NAMES, BuildOptions()):
            assert isinstance(platform, Modelled)
            image = image or link(platform, Path(folder, "kernels"))
            core, errors = platform.model, []
            bench = Bench(image, core, platform.pipeline)
            for kernel in KERNELS:
                if published := kernel["cycles"].get(core.name):
                    modelled = cycles(bench, kernel)
                    errors.append(modelled / published - 1)
                    print(f"{kernel['name']:44}{modelled:8,}{published:8,}{errors[-1]:+7.0%}")
            if errors:
                typical, span = (
                    median(map(abs, errors)),
                    f"{min(errors):+.0%} to {max(errors):+.0%}",
                )
                print(f"{core.title}: median absolute error {typical:.0%}, range {span}\n")


if __name__ == "__main__":
    main()
