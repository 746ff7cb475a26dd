"""What each party to an exchange pays, and how the sets rank for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from kemrank.reports import hybrids
from kemrank.reports.rank.ranking import EXCHANGE, Standings, by_speed, level_order, rank
from kemrank.reports.results import KEM_OPERATIONS, SetInfo
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.stats import Estimate

SUITE = "deploy"


class Role(NamedTuple):
    name: str
    operations: tuple[str, ...]
    sends: tuple[str, ...]
    receives: tuple[str, ...]
    """These two name sizes of a SetInfo."""
    preparing: str = ""
    """The operation that it pays once, if it keeps its key."""

    def traffic(self, info: SetInfo) -> tuple[int, int]:
        """The bytes that it sends, and those that it receives."""
        ways = (self.sends, self.receives)
        sent, received = (sum(getattr(info, size) for size in way) for way in ways)
        return sent, received


ROLES = (
    Role("client", ("keygen", "decaps"), ("pk_bytes",), ("ct_bytes",)),
    Role("server", ("encaps",), ("ct_bytes",), ("pk_bytes",)),
    Role("sender", ("encaps-prepared",), ("ct_bytes",), (), "prepare-pk"),
    Role("holder", ("decaps-prepared",), (), ("ct_bytes",), "prepare-sk"),
)
BOTH = Role("client and server", KEM_OPERATIONS, ("pk_bytes", "ct_bytes"), ())


class Cost(NamedTuple):
    """One set in one role."""

    entry: Entry
    level: int | None
    rank: int | None
    main_rank: int | None
    """Its place in the ranking by whole exchange."""
    multiple: Estimate | None
    """Over X25519 in the same role."""
    preparing: Entry | None

    @property
    def operations(self) -> list[str]:
        return [part.operation for part in self.entry.parts or [self.entry]]


def is_about_roles(series: Series) -> bool:
    """Whether a report shows the roles unasked."""
    has_x25519 = any(entry.set.startswith(hybrids.X25519) for entry in series.entries)
    return has_x25519 or bool(series.prepared) or series.facts.get("Suite") == SUITE


def of(series: Series) -> list[Role]:
    """Without prepared keys, a sender would only repeat the server."""
    return [role for role in ROLES if not role.preparing or series.prepared]


def costs(standings: Standings, role: Role) -> list[Cost]:
    """X25519's, and then each level's from the fastest. A set has its fastest implementation."""
    series, implementations = standings.series, _implementations(standings)
    offers = [e for rows in implementations.values() if (e := _cost(standings, role, rows))]
    fastest = {name: _best(each) for name, each in group(offers, lambda e: e.set).items()}
    baseline = fastest.get(hybrids.X25519)
    levels = group(fastest.values(), lambda entry: standings.level(entry.set))
    found = []
    for level in sorted(levels, key=level_order):
        entries = by_speed(levels[level])
        ranks = {place.entry: place.rank for place in rank(series, entries)} if level else {}
        main = dict(_main_ranks(standings, level))
        found += [
            Cost(
                entry,
                level,
                ranks.get(entry),
                main.get(entry.set),
                series.ratio(entry, baseline) if baseline else None,
                implementations[entry.id].get(role.preparing),
            )
            for entry in entries
        ]
    return sorted(found, key=lambda cost: cost.entry is not baseline)


def _implementations(standings: Standings) -> dict[str, dict[str, Entry]]:
    """Each one's rows by operation: those of the headline tier, and X25519's."""
    found: dict[str, dict[str, Entry]] = {}
    for entry in (*standings.series.of_kind("kem"), *standings.series.prepared):
        if entry.set == hybrids.X25519 or standings.tier(entry) in standings.tiers[:1]:
            found.setdefault(entry.id, {})[entry.operation] = entry
    return found


def _cost(standings: Standings, role: Role, rows: Mapping[str, Entry]) -> Entry | None:
    """The plain call stands in for a prepared one that was not timed."""
    parts = [rows.get(name) or rows.get(name.removesuffix("-prepared")) for name in role.operations]
    timed = [part for part in parts if part]
    if len(timed) < len(parts):
        return None
    return replace(standings.exchange(timed), operation=role.name) if timed[1:] else timed[0]


def _best(rivals: list[Entry]) -> Entry:
    return by_speed([e for e in rivals if e.is_prepared] or rivals)[0]


def _main_ranks(standings: Standings, level: int | None) -> Iterator[tuple[str, int | None]]:
    for tier in standings.tiers[:1]:
        for place in standings.rankings.get((tier, level, EXCHANGE), []):
            yield place.entry.set, place.rank
