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


def add_to_list(file, member, new):
    text = file.read_text()
    assert f"['{member}', " in text
    file.write_text(text.replace(f"['{member}', ", f"['{member}', '{new}', ", 1))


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
    (folder / "meson.build").write_text(listing("adding-a-multiplier.md", "meson"))
    add_to_list(root / "polymul" / "meson.build", "ntt", "naive")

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
    (root / "schemes/sword/meson.build").write_text(listing("adding-a-scheme.md", "meson"))
    add_to_list(root / "schemes" / "meson.build", "kyber", "sword")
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
