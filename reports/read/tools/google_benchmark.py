"""Reads Google Benchmark's JSON."""

import re
from collections.abc import Iterator
from statistics import median
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kemrank.reports.read import findings, published, store
from kemrank.reports.read.findings import Caveat, FaultError, Figure, Finding, Setting
from kemrank.reports.read.tools import benchmark_names
from kemrank.reports.series import group

MOST_RESULTS = 50_000
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


class _Context(BaseModel):
    host_name: str | None = None


class _Benchmark(BaseModel):
    model_config = ConfigDict(strict=True)

    name: str = Field(max_length=published.LONGEST_TEXT)
    run_name: str = Field("", max_length=published.LONGEST_TEXT)
    family_index: int = 0
    aggregate_name: str = ""
    threads: int = 1
    real_time: float | None = None
    time_unit: Literal["ns", "us", "ms", "s"] | None = None
    error_occurred: bool = False
    error_message: str = ""
    skipped: bool = False
    skip_message: str = ""

    def identity(self) -> tuple[str, str]:
        """Its run and its aggregate, which old versions give only in the name."""
        old = re.fullmatch(r"(.*)_(mean|median|stddev|cv|BigO|RMS)", self.name)
        if old and not self.run_name:
            return old[1], old[2]
        return self.run_name or self.name, self.aggregate_name

    def nanoseconds(self) -> float:
        if self.real_time is None or self.time_unit is None:
            raise ValueError("it lacks real_time or time_unit")
        if not self.real_time > 0:
            raise ValueError(f"its real_time is {self.real_time:g}")
        return self.real_time * NANOSECONDS[self.time_unit]


class _File(BaseModel):
    context: _Context = _Context()
    benchmarks: list[_Benchmark] = Field(max_length=MOST_RESULTS)


def recognises(text: str) -> bool:
    return bool(re.search(r'"benchmarks"\s*:\s*\[', text))


def read(text: str) -> Iterator[Finding]:
    file = _load(text)
    setting = Setting(
        "Google Benchmark", file.context.host_name or "", source="Google Benchmark's real_time"
    )
    runs = group(file.benchmarks, lambda each: (each.identity()[0], each.family_index))
    published.check_count(len(runs))
    figures = []
    for (title, _), results in runs.items():
        fits = len(benchmark_names.without_options(title)) <= published.LONGEST_NAME
        name = benchmark_names.parse(title) if fits else None
        if name is None:
            yield Caveat("Left out, as not plainly one KEM operation", title)
        elif results[0].threads > 1:
            yield Caveat("Left out, as timed in several threads", title)
        else:
            with findings.at(place := f"benchmark {title}"):
                figures.append(Figure(place, setting, *name, "ns", *_figure(results)))
    yield from findings.only_kems(figures)


def _load(text: str) -> _File:
    """A log may have the program's banner above the JSON, or Markdown's fence round it."""
    start = re.search(r"(?m)^[ \t]*\{", text)
    text = text[start.start() if start else 0 :].rstrip().removesuffix("```")
    try:
        return _File.model_validate(store.json_document(text))
    except ValidationError as error:
        raise FaultError(store.describe(error)) from None
    except ValueError as error:
        raise FaultError(str(error)) from None


def _figure(results: list[_Benchmark]) -> tuple[float | str, bool]:
    """The time, or why there is none, and whether it is a mean."""
    for each in results:
        if each.error_occurred:
            return f"the benchmark gave an error: {each.error_message}", False
        if each.skipped:
            return f"the benchmark was skipped: {each.skip_message}", False
    by_aggregate = group(results, lambda each: each.identity()[1])
    for aggregate in ("median", "", "mean"):
        if times := [each.nanoseconds() for each in by_aggregate.get(aggregate, [])]:
            if aggregate and len(set(times)) > 1:
                raise ValueError(f"it has two {aggregate}s; keep each run in a file of its own")
            # One repetition is the mean of its iterations.
            return median(times), aggregate != "median" and len(times) == 1
    return "it has no median, mean or repetition", False
