"""Models other people's kernels and KEMs, and compares with the cycles that they published.

The code comes from the crates that peers/Cargo.lock pins, so this needs cargo. The kernels are
AWS-LC's copies, which may be later than the ones that were timed.
"""

import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import kemrank
from kemrank.cli.peers import crates
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.model import Modelled
from kemrank.model.bench import Bench
from kemrank.model.emulator import HEAP
from kemrank.model.image import Image
from kemrank.reports.results import KEM_OPERATIONS

PUBLISHED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
INCLUDES = ("include", "third_party/s2n-bignum/s2n-bignum-imported/include")
BUFFER_BYTES = 5 * 1024 + 64
CALLS = 6


class Figure(NamedTuple):
    name: str
    modelled: float
    published: int


def link(platform: Modelled, program: Path) -> Image:
    root = crates.folders()["aws-lc-sys"] / "aws-lc"
    sources = dict.fromkeys(kernel["file"] for kernel in PUBLISHED["kernel"])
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


def kernels(platform: Modelled, image: Image) -> Iterator[Figure]:
    bench = Bench(image, platform.model, platform.pipeline)
    for kernel in PUBLISHED["kernel"]:
        if published := kernel["cycles"].get(platform.model.name):
            yield Figure(kernel["name"], cycles(bench, kernel), published)


def operations(platform: Modelled, out: Path) -> Iterator[Figure]:
    core = platform.model.name
    kems = {kem["id"]: kem["cycles"][core] for kem in PUBLISHED["kem"] if core in kem["cycles"]}
    if not kems:
        return
    command = [sys.executable, "-P", "-m", "kemrank", "run", "--peers", f"--out={out}"]
    command += [f"--platform={platform.name}", *(f"--only={name}" for name in kems)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    modelled = kemrank.load(out).set_index(["id", "operation"])["median"].to_dict()
    for name, published in kems.items():
        for operation, each in zip(KEM_OPERATIONS, published, strict=True):
            yield Figure(f"{name} {operation}", modelled[name, operation], each)


def main() -> None:
    platforms = [Modelled(name, BuildOptions()) for name in registry.MODEL_NAMES]
    registry.prepare(platforms)
    crates.fetch()
    summary = []
    with tempfile.TemporaryDirectory() as folder:
        image = link(platforms[0], Path(folder, "kernels"))
        for platform in platforms:
            title = platform.model.title
            for code, figures in (
                ("Kernels", kernels(platform, image)),
                ("KEM operations", operations(platform, Path(folder, platform.model.name))),
            ):
                errors = []
                for name, modelled, published in figures:
                    errors.append(modelled / published - 1)
                    print(f"{title:12}{name:44}{modelled:9,.0f}{published:9,}{errors[-1]:+7.0%}")
                if errors:
                    typical = median(map(abs, errors))
                    span = f"{min(errors):+.0%} to {max(errors):+.0%}"
                    summary.append(f"| {title} | {code} | {len(errors)} | {typical:.0%} | {span} |")
    print(
        "\n| Core | Code | Figures | Median absolute error | Range |", "| --- " * 5 + "|", sep="\n"
    )
    print(*summary, sep="\n")


if __name__ == "__main__":
    main()
