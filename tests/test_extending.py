"""Follows the manual's pages on adding a multiplier and a scheme, in a copy of the project."""

import csv
import json
import re
import shutil
import textwrap

import pytest

from kemrank.cli.setup import paths


def listing(page, language):
    text = (paths.SOURCES / "docs" / page).read_text()
    return textwrap.dedent(re.search(rf"```{language}\n(.*?) *```", text, re.DOTALL)[1])


def describe(root, folder, page, file, key):
    """Writes the folder's two files, and names it in the manifest."""
    (folder / "meson.build").write_text(listing(page, "meson"))
    (folder / file).write_text(listing(page, "toml"))
    manifest = root / "manifest" / "library.toml"
    text = manifest.read_text()
    assert f"\n{key} = [" in text
    manifest.write_text(text.replace(f"\n{key} = [", f'\n{key} = ["{folder.name}", '))


def measured(kemrank, suite):
    (kemrank.folder / "brief.toml").write_text(f'measure = "{suite}"\nseconds = 1')
    done = kemrank("run", "brief.toml", "--platform", "native", "--out", "out")
    assert done.returncode == 0, done.stderr
    with (kemrank.folder / "out" / "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.long
def test_adding_a_multiplier(kemrank, native):
    root = kemrank.use_copy(
        "-Dsets=lightsaber,kyber512 -Dmultipliers=naive,schoolbook -Dbackends=ref --werror"
    )
    folder = root / "polymul" / "naive"
    (folder / "ref").mkdir(parents=True)
    (folder / "ref/multiplier.c").write_text(listing("adding-a-multiplier.md", "c"))
    describe(root, folder, "adding-a-multiplier.md", "strategy.toml", "strategies")

    done = kemrank("check", "--only", "*/*/naive")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "naive for kyber512: it needs a power-of-two modulus" in kemrank("list").stdout
    assert "lightsaber/ref/naive" in {row["id"] for row in measured(kemrank, "multipliers")}


@pytest.mark.long
def test_adding_a_scheme(kemrank, native):
    root = kemrank.use_copy(
        "-Dsets=sword1,kyber512 -Dmultipliers=ntt,toom,schoolbook -Dbackends=ref"
    )
    shutil.copytree(root / "schemes" / "saber", root / "schemes" / "sword")
    describe(root, root / "schemes/sword", "adding-a-scheme.md", "family.toml", "families")
    assert "no known answers for sword1" in kemrank("check", "--only", "sword1").stderr

    digests = json.loads((root / "vectors/kat-digests.json").read_text())
    (root / "vectors/kat-digests.json").write_text(
        json.dumps({**digests, "sword1": digests["lightsaber"]})
    )
    shutil.copy(root / "vectors/edge/lightsaber.json", root / "vectors/edge/sword1.json")
    done = kemrank("check", "--only", "sword1")
    assert done.returncode == 0, done.stdout + done.stderr
    done = kemrank("check", "--only", "sword1", "--constant-time")
    assert done.returncode == 0, done.stdout + done.stderr
    ranked = {(row["scheme"], row["level"]) for row in measured(kemrank, "quick") if row["rank"]}
    assert ranked == {("sword1", "1"), ("kyber512", "1")}
