"""The real PAPI library, with the kernel's task clock in place of a cycle counter.

PAPI takes its presets from the file that PAPI_CSV_EVENT_FILE names, so this needs no hardware.
"""

import csv
import shlex
import subprocess

import pytest

from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.host import Host
from kemrank.cli.measure.sampling import Sampling, choose_counter
from kemrank.errors import UsageError

SUITE = 'sets = "lightsaber"\nbackends = "ref"\nmultipliers.saber = "ntt"\nseconds = 0.1'
# Prints the names that PAPI has for this CPU, or why it cannot count the clock here.
ASK = """
#include <papi.h>
#include <stdio.h>
int main(void) {
    int set = PAPI_NULL;
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    if (PAPI_add_named_event(set, "perf::TASK-CLOCK") != PAPI_OK)
        return puts(cpu->disabled_reason), 1;
    for (int i = 0; i < PAPI_PMU_MAX && cpu->pmu_names[i]; i++)
        puts(cpu->pmu_names[i]);
}
"""


@pytest.fixture(scope="module")
def pmus(papi_version, tmp_path_factory):
    program = tmp_path_factory.mktemp("papi") / "ask"
    flags = shlex.split(Host().output("pkg-config", "--cflags", "--libs", "papi"))
    flags.append("-Wl,-rpath," + Host().output("pkg-config", "--variable=libdir", "papi"))
    subprocess.run(["cc", "-xc", "-", *flags, "-o", program], input=ASK, text=True, check=True)
    done = subprocess.run([program], capture_output=True, text=True)
    if done.returncode == 1:
        pytest.skip(f"PAPI does not know this CPU, or the kernel refuses it: {done.stdout}")
    return done.stdout.split()


@pytest.fixture
def define(pmus, tmp_path):
    def preset(definition):
        lines = [*(f"CPU,{pmu}" for pmu in pmus), f"PRESET,PAPI_TOT_CYC,{definition}", ""]
        (tmp_path / "events.csv").write_text("\n".join(lines))
        return str(tmp_path / "events.csv")

    return preset


@pytest.fixture
def harness(define, native_harness):
    return lambda definition: Probe(
        ("env", f"PAPI_CSV_EVENT_FILE={define(definition)}", *native_harness.command)
    )


def test_a_run_on_the_task_clock_is_in_ns_and_never_says_cycles(kemrank, native, define):
    kemrank.env["PAPI_CSV_EVENT_FILE"] = define("NOT_DERIVED,perf::TASK-CLOCK")
    (kemrank.folder / "suite.toml").write_text(SUITE)
    done = kemrank("run", "suite.toml", "--platform", "native", "--counter", "papi", "--out", "out")
    assert done.returncode == 0, done.stderr
    with (kemrank.folder / "out" / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["counter"], row["unit"]) for row in rows] == [("papi", "ns")] * 3
    assert all(float(row["median"]) > 0 for row in rows)
    assert "cycles" not in done.stdout + (kemrank.folder / "out" / "report.md").read_text()


def test_the_task_clock_is_not_chosen_unasked(harness):
    counter, _ = choose_counter(harness("NOT_DERIVED,perf::TASK-CLOCK"), Sampling())
    assert counter.refused[0].name == "papi"
    assert "counts time and not cycles" in counter.refused[0].reason


def test_the_task_clock_times_a_frequency_is_refused(harness):
    with pytest.raises(UsageError, match="computed from a clock"):
        choose_counter(harness("DERIVED_POSTFIX,N0|3|*|,perf::TASK-CLOCK"), Sampling("papi"))


def test_a_cpu_that_papi_does_not_know_falls_through(pmus, native_harness):
    """As on a Raspberry Pi with PAPI 7.0."""
    unknown = ",".join(pmu for pmu in pmus if not pmu.startswith("perf"))
    command = ("env", f"LIBPFM_DISABLED_PMUS={unknown}", *native_harness.command)
    counter, unit = choose_counter(Probe(command), Sampling())
    causes = ("no default PMU", "finds no cycle counter")  # PAPI's choice depends on the CPU.
    assert any(cause in counter.refused[0].reason for cause in causes)
    assert (counter.name, unit) in (("perf", "cycles"), ("clock", "ns"))
