"""Runs the reading commands in this process, which is much quicker than starting one."""

import signal
from itertools import count
from subprocess import CompletedProcess

import pytest

from kemrank.cli.main import main
from kemrank.reports.read import store


@pytest.fixture
def call(capsys):
    def run(*arguments):
        handler = signal.getsignal(signal.SIGTERM)
        try:
            status = main(list(map(str, arguments)))
        finally:
            signal.signal(signal.SIGTERM, handler)
        return CompletedProcess(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture
def refusal(call):
    """The one line with which a command exits 2."""

    def run(*arguments):
        done = call(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done
        return done.stderr

    return run


@pytest.fixture
def saved(tmp_path):
    """Writes results, text or bytes to a new file."""
    numbers = count()

    def save(contents, suffix=".csv"):
        path = tmp_path / f"input{next(numbers)}{suffix}"
        if isinstance(contents, str | bytes):
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        else:
            store.save(contents, path := path.with_suffix(".json"))
        return path

    return save
