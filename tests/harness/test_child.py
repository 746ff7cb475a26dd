"""A program that misbehaves gives one clear error, and is never left running."""

import os
import sys

import pytest

from kemrank.cli.hosts.child import ChildError, replies
from kemrank.errors import UsageError


def python(source, lines=(), patience=60):
    return replies([sys.executable, "-uSc", f"import os, sys, time\n{source}"], lines, patience)


def test_long_input_and_output_do_not_block_each_other():
    lines = [f'{{"n": "{"x" * 100000}"}}'] * 20
    assert len(list(python("sys.stdout.writelines(sys.stdin)", lines))) == 20


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("sys.exit('first\\nlast')", "exited with status 1: last"),
        ("os.kill(os.getpid(), 9)", "was killed by SIGKILL"),
        ("print('Welcome!')", "printed 'Welcome!' in place of a JSON object"),
        ("print([1])", "in place of a JSON object"),
    ],
)
def test_replies_before_an_error_are_kept(source, message):
    stream = python("print({})\n" + source)
    assert next(stream) == {}
    with pytest.raises(ChildError, match=message):
        next(stream)


def test_silence_counts_as_a_hang():
    with pytest.raises(ChildError, match="hung"):
        list(python("time.sleep(600)", patience=0.2))


def test_closing_stops_the_program():
    stream = python("print('{\"pid\": %d}' % os.getpid()); time.sleep(600)")
    pid = next(stream)["pid"]
    stream.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"cannot run .*absent: No such file"):
        list(replies([str(tmp_path / "absent")], [], 1))
