"""Turns the races of `tune` into choices. Each stays unless another is clearly faster."""

from collections.abc import Mapping, Sequence

from kemrank.cli import ui
from kemrank.ids import Id
from kemrank.manifest.contents import Contents
from kemrank.manifest.ring import names_a_ring
from kemrank.manifest.tuning import DEFAULTS, Key, Tuning
from kemrank.reports import stats
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Series, group


class Judge:
    def __init__(self, series: Series) -> None:
        self.series, standings = series, Standings(series)
        rows = group(series.of_kind("kem"), lambda entry: entry.id)
        self.exchanges = {
            name: standings.exchange(each)
            for name, each in rows.items()
            if len(each) == len(KEM_OPERATIONS)
        }
        """And for a user's ring, its product."""
        self.exchanges |= {e.id: e for e in series.of_kind("multiplier") if names_a_ring(e.set)}

    def choose(self, key: Key, field: Mapping[str, Id]) -> Tuning:
        """`field` has the row of each value that the key can take, the present one first."""
        timed = {value: self.exchanges[i] for value, i in field.items() if i in self.exchanges}
        if (present := next(iter(field))) not in timed:
            ui.warn(f"{key} is not tuned, since {field[present]} has no figure")
            return {}
        ratios = {value: self.series.ratio(each, timed[present]) for value, each in timed.items()}
        rivals = sorted((v for v in timed if v != present), key=lambda value: ratios[value].value)
        faster = (v for v in rivals if ratios[v].value < 1)
        winner = next((v for v in faster if not stats.tied(ratios[v], self.series.origin)), present)
        verb, base = ("stays", "it") if winner == present else ("becomes", present)
        times = ", ".join(f"{value} takes {ratios[value].value:.3f}" for value in rivals)
        print(f"{key} {verb} {winner}" + f"; against {base}, {times}" * bool(rivals) + ".")
        return {key: winner}


def of_ring(judge: Judge, contents: Contents, members: Sequence[Sequence[Id]]) -> Tuning:
    """Each strategy's recipe, by the first set, and then with those each set's default.

    `members` has the multipliers of each of the ring's sets on one back end, the default first."""
    library, first = contents.library, members[0][0]
    ring, backend = library.sets[first.set].ring, library.backends[first.backend]
    choices: Tuning = {}
    raced_as = {}
    for name in members[0]:
        if (strategy := library.strategies.get(name.multiplier)) and strategy.has_recipe_for(ring):
            own = contents.recipe_of(strategy, ring, backend)
            field = {own: name}
            for each in judge.exchanges:
                if each.startswith(f"{name}:"):
                    field.setdefault(each.partition(":")[2], each)
            key = Key(strategy.name, backend.name, ring.name)
            if recipe := judge.choose(key, field).get(key):
                choices[key], raced_as[strategy.name] = recipe, field[recipe].multiplier
    for ids in members:
        rows = {
            each.multiplier: Id.of(
                each.set, each.backend, raced_as.get(each.multiplier, each.multiplier)
            )
            for each in ids
        }
        for each in judge.exchanges:  # Recipes of a strategy whose bare name follows none
            strategy_name = each.multiplier.partition(":")[0]
            if each.set == ids[0].set and strategy_name in rows and strategy_name not in raced_as:
                rows.setdefault(each.multiplier, each)
        choices |= judge.choose(Key(DEFAULTS, backend.name, ids[0].set), rows)
    return choices
