"""The tests of counters, set-up, run faults and parsers can fail.

Each fault is planted in a copy of the project, where the test that stands guard must then fail.
That is long, so CI only checks that each fault still has its place and its guard.
"""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from kemrank.cli.setup import paths

# No guard needs speed, and many faults compile the harness again.
SUBSET = "-Dsets=lightsaber,ml-kem-512 -Dbackends=ref -Dmultipliers=ntt -Dcpp_args=-O0"
COUNTERS, SAMPLER = "harness/test_counters.py::", "harness/test_sampler.py::"
SPOILT = SAMPLER + "test_a_spoilt_row_is_left_out_and_spoils_no_other"
MACHINE, SET_UP = "harness/test_machine.py::", "cli/test_packages.py::"
BUILDS, RUNS = "cli/test_build_faults.py::", "cli/test_run_faults.py::"


class Fault(NamedTuple):
    file: str
    right: str
    wrong: str
    guard: str


FAULTS = {
    "no fallback to the clock": Fault(
        "harness/counters/counter.cpp",
        "open_clock, true, true",
        "open_clock, false, false",
        COUNTERS + "test_counters_fall_through_in_order",
    ),
    "PAPI's failure is final": Fault(
        "harness/counters/counter.cpp",
        "source.name, refusal);",
        "source.name, refusal); if (source.open == open_papi) break;",
        COUNTERS + "test_counters_fall_through_in_order",
    ),
    "a timer passes for cycles": Fault(
        "harness/counters/counter.cpp",
        "after - before < steps",
        "false",
        COUNTERS + "test_perf_is_refused_with_its_reason",
    ),
    "PAPI's clock is called cycles": Fault(
        "harness/counters/papi.cpp",
        "unit = unit_of_preset();",
        "",
        "harness/test_real_papi.py::test_the_task_clock_is_not_chosen_unasked",
    ),
    "a multiplexed reading is kept": Fault(
        "harness/counters/perf.cpp",
        "record.enabled - record.running",
        "0",
        SPOILT + "[perf-multiplexing-the event was multiplexed]",
    ),
    "a stuck counter goes unnoticed": Fault(
        "harness/timing/sampler.cpp",
        "stuck |= after <= before;",
        "",
        SPOILT + "[papi-wrap-around-stood still or went back]",
    ),
    "an efficiency core goes unnoticed": Fault(
        "harness/timing/placement.cpp",
        "types < 2",
        "types < 3",
        SPOILT + "[selfcounts-efficiency-core-efficiency core]",
    ),
    "kperf's steps are out of order": Fault(
        "harness/counters/kperf.cpp",
        'step("kpc_set_counting", set_counting(fixed_class));',
        'set_thread_counting(fixed_class); step("", set_counting(fixed_class));',
        SAMPLER + "test_kperf_on_an_m4_gives_the_same_figures",
    ),
    "selfcounts reads instructions": Fault(
        "harness/counters/selfcounts.cpp",
        "counts.cycles",
        "counts.instructions",
        SAMPLER + "test_figures_are_per_call_and_net_of_the_reads[selfcounts]",
    ),
    "a failed check is timed": Fault(
        "cli/measure/sampling.py",
        " if row.check.passed]",
        "]",
        "harness/test_sampling.py::test_a_row_that_failed_its_check_is_never_timed",
    ),
    "the state is read only once": Fault(
        "cli/hosts/machine.py",
        "after = inspect(host)",
        "after = before",
        MACHINE + "test_a_run_records_both_readings_of_what_changed",
    ),
    "overlapping intervals get two ranks": Fault(
        "reports/stats.py",
        " or ratio.low <= 1 <= ratio.high",
        "",
        "reports/test_ranking.py::test_measured_rows_tie_under_1_percent_or_within_noise",
    ),
    "Homebrew runs as root": Fault(
        "cli/setup/packages.py",
        "return  # It refuses root.",
        "pass",
        SET_UP + "test_homebrew_is_never_run_as_root",
    ),
    "Debian's package is misnamed": Fault(
        "cli/setup/packages.py",
        '["libbenchmark-dev"]',
        '["benchmark"]',
        SET_UP + "test_a_new_pi_gets_all_that_the_harness_needs_and_waits_for_apt",
    ),
    "results are overwritten in place": Fault(
        "reports/files.py",
        "if path.exists() and not path.is_file():",
        "if path.exists():",
        RUNS + "test_rows_that_do_not_fit_go_to_another_disk",
    ),
    "a killed harness looks like a crash": Fault(
        "cli/hosts/child.py",
        "        signal.SIGKILL,\n",
        "",
        RUNS + "test_a_killed_harness_ends_the_run_and_keeps_its_rows",
    ),
    "a truncated program is trusted": Fault(
        "cli/builds/ledger.py",
        "if self._size(name) != size}",
        "if False}",
        BUILDS + "test_a_truncated_file_is_made_again[['program']-0.5-False]",
    ),
    "two builds share a folder at once": Fault(
        "cli/builds/builder.py",
        "fcntl.LOCK_EX | fcntl.LOCK_NB",
        "fcntl.LOCK_SH",
        BUILDS + "test_a_second_build_waits_for_the_first_or_for_the_tools_that_outlive_it[alive]",
    ),
    "an error quotes a line break": Fault(
        "python/kemrank/errors.py",
        "repr(found[0])[1:-1]",
        "found[0]",
        "fuzz/test_figures.py::test_a_damaged_results_file",
    ),
    "an ambiguous numeral is guessed": Fault(
        "reports/read/numerals.py",
        "if len(set(found.values())) == 1:",
        "if not marks or len(set(found.values())) == 1:",
        "fuzz/test_figures.py::test_a_numeral_is_read_rightly_or_not_at_all",
    ),
    "an ACVP value may have any length": Fault(
        "cli/checks/acvp.py",
        "if len(given(name)) != size(name):",
        "if False:",
        "fuzz/test_acvp_files.py::test_a_damaged_acvp_file",
    ),
    "a request may be too long": Fault(
        "harness/probe/answer.c",
        "strlen(text) != 2 * bytes",
        "strlen(text) < 2 * bytes",
        "fuzz/test_protocol.py::test_damaged_requests_for_answers[plain]",
    ),
    "a pattern matches a prefix": Fault(
        "reports/patterns.py",
        ".lower(), glob)",
        '.lower(), glob + "*")',
        "fuzz/test_selections.py::test_a_pattern_matches_whole_parts",
    ),
}


def run_pytest(root, guards, *options, **variables):
    command = [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider", *options]
    command += [f"tests/{guard}" for guard in dict.fromkeys(guards)]
    env = os.environ | {"PYTHONPATH": str(root / "python"), **variables}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, timeout=1800)


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_the_fault_has_one_place(fault):
    assert (paths.SOURCES / fault.file).read_text().count(fault.right) == 1


def test_every_guard_is_a_test_that_ci_runs():
    guards = {fault.guard for fault in FAULTS.values()}
    done = run_pytest(paths.SOURCES, {guard.split("::")[0] for guard in guards}, "--collect-only")
    assert done.returncode == 0, done.stdout + done.stderr
    cases = {line.removeprefix("tests/") for line in done.stdout.splitlines()}
    assert guards - cases - {case.split("[")[0] for case in cases} == set()


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """A copy in which every guard has passed, and a function that runs tests there.

    All faults share its build, so each compiles only the file that it changes.
    """
    root = tmp_path_factory.mktemp("planted") / "copy"
    leave_out = shutil.ignore_patterns(".*", "results", "__pycache__", "node_modules")
    shutil.copytree(paths.SOURCES, root, symlinks=True, ignore=leave_out)
    variables = {"KEMRANK_CACHE": str(root / ".cache"), "KEMRANK_MESON_OPTIONS": SUBSET}

    def run(*guards):
        return run_pytest(root, guards, "-x", "--tb=line", "-rfEs", **variables)

    done = run(*(fault.guard for fault in FAULTS.values()))
    assert done.returncode == 0, done.stdout + done.stderr
    return root, run


@pytest.mark.long
@pytest.mark.xdist_group("planted")
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_the_guard_catches_its_fault(copy, fault):
    root, run = copy
    sound = (root / fault.file).read_text()
    (root / fault.file).write_text(sound.replace(fault.right, fault.wrong))
    try:
        said = run(fault.guard).stdout
    finally:
        (root / fault.file).write_text(sound)
    if "SKIPPED" in said and "FAILED" not in said:
        pytest.skip(said)
    assert f"FAILED tests/{fault.guard}" in said, said
