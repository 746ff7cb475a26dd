"""What the tests need of a Mac's tools, against stand-ins for them."""

import os
import sys

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.wasm import tools


def stand_in(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    ("libraries", "target"), [("*wasi|*wasip1", "wasm32-wasip1"), ("*wasi", "wasm32-wasi")]
)
def test_the_deprecated_wasm_target_is_the_last_choice(tmp_path, libraries, target):
    script = f'case $1 in -print-prog-name=*) echo "$0";; {libraries}) ;; *) exit 1;; esac'
    clang = stand_in(tmp_path / "clang", script)
    assert tools.clang(clang).command == (clang, f"--target={target}")


@pytest.mark.parametrize(("given", "found"), [({}, "/the/sdk"), ({"SDKROOT": "/mine"}, "/mine")])
def test_clang_tidy_is_told_where_the_sdk_is(request, tmp_path, monkeypatch, given, found):
    stand_in(tmp_path / "xcrun", '[ "$1" = --show-sdk-path ] && echo /the/sdk')
    conftest = request.config.pluginmanager.get_plugin(str(request.path.with_name("conftest.py")))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "environ", given.copy())
    monkeypatch.setattr(
        "kemrank.cli.hosts.host.Host.command", lambda _, argv: [tmp_path / argv[0], *argv[1:]]
    )
    conftest.pytest_configure(request.config)
    assert tool_environment()["SDKROOT"] == found
