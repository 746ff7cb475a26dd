"""`--help`, and `list --only`."""

import shlex

import pytest

from kemrank.cli.commands import examples
from kemrank.cli.main import COMMANDS, _parser, main
from kemrank.reports.tables import index


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_ends_with_examples_that_parse(capsys, command):
    with pytest.raises(SystemExit):
        _parser().parse_args([*command.split(), "--help"])
    said = capsys.readouterr().out
    lines = [shlex.split(line)[1:] for line in said.splitlines() if line.startswith("  kemrank ")]
    assert {words[0] for words in lines} == ({command} if command else set(examples.OVERVIEW))
    for words in lines:
        _parser().parse_args(words)
    if command in ("", "report"):
        assert said.partition("--table`:")[2].replace(",", " ").split() == list(index.NAMES)


def test_list_keeps_what_matches_and_still_knows_the_default(capsys):
    def listed(*arguments):
        assert main(["list", "--platform=qemu", *arguments]) == 0
        lines = capsys.readouterr().out.partition("\n\n")[0].splitlines()[1:]
        return {line.split()[0]: " yes " in line for line in lines}

    whole = listed()
    wanted = {name: whole[name] for name in ("saber/neon/schoolbook", "kyber512/neon/ntt")}
    assert listed(*(f"--only={name}" for name in wanted)) == wanted
    assert set(wanted.values()) == {True, False}
    assert main(["list", "--platform=qemu", "--only=sabre"]) == 2
