"""The JavaScript sampler, on a mock clock that ticks every 100 µs as a browser's may."""

import json
import subprocess

import pytest

from kemrank.cli.setup import packages
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import SOURCES

SCRIPT = """
    import { Sampler } from "./harness/sampler.js";
    let now = 0, made = 0;
    performance.now = () => Math.floor((now += 0.0001) * 10) / 10;
    const cost = %s;
    const repeat = (calls) => { while (calls--) now += cost(made++); };
    const sampler = new Sampler([{ repeat }], 0);
    await sampler.warmUp();
    const rounds = [];
    while (rounds.length < 20) rounds.push(...(await sampler.round()));
    console.log(JSON.stringify(rounds));
"""


def rounds(cost):
    """The figures in ns, where the nth call takes `cost(n)` ms."""
    packages.ensure([tools.NODE.need])
    command = [tools.NODE.path, "--input-type=module", "-e", SCRIPT % cost]
    return json.loads(subprocess.check_output(command, cwd=SOURCES))


@pytest.mark.parametrize(
    "cost",
    ["() => 0.013", "(n) => (n < 300 ? 0.06 : 0.013)", "(n) => (n % 2500 === 2499 ? 30 : 0.013)"],
    ids=["steady", "slow until optimised", "interrupted"],
)
def test_a_call_far_below_the_tick_is_timed_to_a_percent(cost):
    assert rounds(cost) == [pytest.approx(13_000, rel=0.01)] * 20


def test_a_lasting_slowdown_shows():
    figures = rounds("(n) => (n < 6000 ? 0.013 : 0.039)")
    assert (figures[0], figures[-1]) == pytest.approx((13_000, 39_000), rel=0.01)
