"""The rows of the suite `nguyen-gaj`."""

from collections.abc import Sequence
from dataclasses import replace

from kemrank.cli.catalogue import Catalogue, Task
from kemrank.ids import is_recipe
from kemrank.reports.nguyen_gaj import METHODS, OPERATIONS, PRODUCT_SETS, PRODUCTS, SHAKES

CHAINS = {name: [method] for name, method in METHODS.items() if is_recipe(method)}


def narrowed(catalogue: Catalogue) -> Catalogue:
    """On x86-64, their tables are of AVX2."""
    kept = [entry for entry in catalogue.implementations if entry.backend != "avx512"]
    return replace(catalogue, implementations=kept)


def tasks(catalogue: Catalogue, quick: Sequence[Task]) -> list[Task]:
    """Of `quick`, their sets and operations; with those ids' products, and two-lane SHAKE128.

    Kyber keeps only the NTT, in whose domain its keys are defined."""
    ids = {
        task.id
        for task in quick
        if (method := METHODS.get(task.id.set))
        and (is_recipe(method) or task.id.multiplier == method)
    }
    backends = {each.backend for each in ids} | {"neon"}

    def wanted(task: Task) -> bool:
        if task.kind == "keccak":
            return task.operation in SHAKES.values() and task.id.backend in backends
        if task.kind == "multiplier":
            return task.id in ids and task.id.set in PRODUCT_SETS and task.operation in PRODUCTS
        return task.kind == "kem" and task.id in ids and task.operation in OPERATIONS

    return list(filter(wanted, catalogue.tasks))
