"""What a reader must know before comparing two rows."""

from collections.abc import Collection, Iterable, Sequence

from kemrank.reports import hybrids
from kemrank.reports.results import OTHER_FAMILY, Origin, listed
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.sets import RANKED_WITH_LEVEL_1

TIE_RULES: dict[Origin, str] = {
    "measured": "A figure is the lower quartile of the processes' fastest rounds. Rows tie unless "
    "their ratio's 95% interval excludes 1 and they differ by over 1%.",
    "modelled": "The figures come from a cycle model, not from hardware. Rows tie under 5%.",
    "simulated": "The figures come from a simulation. Rows tie only when equal.",
    "published": "The figures are published, not measured or checked here. Rows tie only when "
    "equal.",
}
COIN_RULES = {
    "free": "Coin bytes (keygen/encaps) are drawn before timing, which favours NTRU.",
    "shake": "Keygen and encaps include expanding their coin bytes from a 32-byte seed.",
}


def unequal_work(series: Series, names: Collection[str]) -> list[str]:
    """Where the named sets do different work."""
    notes = [COIN_RULES[series.coins]] if series.coins else []
    if any(hybrids.half(name).startswith("ml-kem") for name in names):
        notes.append("ML-KEM includes the FIPS 203 key checks, which the others lack.")
    if any(name.endswith("-90s") for name in names):
        notes.append("The 90s sets hash with AES and SHA-2 in place of Keccak.")
    notes += _x25519(series, names)
    return notes + peers(series, [n for n in names if series.schemes[n].family == OTHER_FAMILY])


def _has_x25519(series: Series, entry: Entry) -> bool:
    scheme = series.schemes.get(entry.set)
    return bool(scheme and scheme.family in (hybrids.X25519, hybrids.FAMILY))


def _x25519(series: Series, names: Collection[str]) -> list[str]:
    sources = dict.fromkeys(
        f"X25519 is from {entry.row.peer.version}."
        for entry in series.entries
        if entry.row and entry.row.peer and entry.set in names and _has_x25519(series, entry)
    )
    return [hybrids.NOTE] * any(name in hybrids.PROTOCOLS for name in names) + list(sources)


def peers(series: Series, names: Collection[str] | None = None) -> list[str]:
    """The version of each peer of the named sets, or of all, and where it does less work."""
    described = {
        (entry.backend, entry.set): "; ".join([f"{peer.version} ({peer.flags})", *peer.notes])
        for entry in series.entries
        if entry.row and (peer := entry.row.peer) and (names is None or entry.set in names)
        if not _has_x25519(series, entry)
    }
    notes = [
        f"{backend} for {', '.join(name for _, name in keys)}: {text}."
        for (backend, text), keys in group(described, lambda key: (key[0], described[key])).items()
    ]
    if notes and (off := listed(series.features, "off")):
        notes.append(f"Peers were free to use {off}, and our code was not.")
    return notes


def not_as_submitted(series: Series, entries: Iterable[Entry]) -> list[str]:
    """For a ranking of reference code: the sets that stand in it with another multiplier."""
    names = [
        f"{entry.set} ({entry.multiplier})"
        for entry in entries
        if (submitted := series.schemes[entry.set].submitted_multiplier)
        and entry.multiplier not in ("", submitted)
    ]
    warning = (
        "Not with the submission's multiplier, which was not measured, so the order may differ"
    )
    return [f"{warning}: {_some(names, 6)}."] if names else []


def levels(series: Series, names: Collection[str]) -> list[str]:
    schemes = [series.schemes[name] for name in names]
    notes = []
    if any(scheme.family == "ntru" for scheme in schemes):
        unranked = "; level 0 is not ranked" if any(each.level == 0 for each in schemes) else ""
        notes.append(f"NTRU's levels follow the {series.ntru_levels} model{unranked}.")
    lowered = (name for name in RANKED_WITH_LEVEL_1 if name in map(hybrids.half, names))
    notes += [f"{name} claims level 2, and is ranked with level 1." for name in lowered]
    return notes


def ranking(series: Series, names: Collection[str]) -> list[str]:
    """Everything that belongs under a ranking of the named sets."""
    return [TIE_RULES[series.origin], *unequal_work(series, names), *levels(series, names)]


def alerts(series: Series) -> list[str]:
    """The warnings, and the rows that are missing from the rankings."""
    lines = list(series.warnings)
    if failed := {each.id: each.reason for each in series.problems if each.status == "failed"}:
        named = [f"{name} ({reason.partition('; ')[0]})" for name, reason in failed.items()]
        lines.append(f"FAILED the check, so not ranked: {_some(named, 4)}.")
    if skipped := [each for each in series.problems if each.status == "skipped"]:
        names = _some([f"{each.id} {each.operation}" for each in skipped], 1)
        reasons = _some([each.reason for each in skipped], 1)
        lines.append(f"Skipped {names} ({reasons}).")
    return lines


def _some(names: Sequence[str], most: int) -> str:
    names = list(dict.fromkeys(names))
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
