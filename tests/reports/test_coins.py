"""Winners that depend on who pays for the coins."""

import pytest
import synthetic
from synthetic import noisy, row

from kemrank.reports.rank import coins
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.series import from_run
from kemrank.reports.tables import coins as coin_tables
from kemrank.reports.tables import rankings

NTRU, KEM, SABER = "ntru-hps4096821/neon/tmvp", "ml-kem-768/neon/ntt", "saber/neon/ntt"


def standings_of(*rows, origin="modelled", **fields):
    run = synthetic.run(list(rows), origin, **fields)
    return Standings(from_run(synthetic.results(run), run))


def figures(entries):
    return [(entry.set, round(entry.figure.value, -3)) for entry in entries]


@pytest.mark.parametrize("origin", ["modelled", "measured"])
def test_a_winner_that_its_coins_unseat(origin):
    spread = noisy if origin == "measured" else int
    rows = row(NTRU, spread(44e3), coin_time=30e3), row(KEM, spread(54e3), coin_time=1e3)
    standings = standings_of(*rows, origin=origin)
    ((key, upset),) = coins.upsets(standings).items()
    assert key == (3, "encaps")
    assert figures(upset.winners) == [("ml-kem-768", 55e3)]
    assert figures(upset.losers) == [("ntru-hps4096821", 74e3)]
    (table,) = coin_tables.both_rules(standings)
    ranks = [[cell for key, cell in line.items() if key.label == "rank"] for line in table.lines]
    assert ranks == [[1, 2], [2, 1]]


def test_a_run_that_paid_for_its_coins_names_the_winner_without():
    rows = row(NTRU, 74e3, coin_time=30e3), row(KEM, 55e3, coin_time=1e3)
    standings = standings_of(*rows, coins="shake")
    assert coin_tables.sentence(standings.series, coins.upsets(standings)[3, "encaps"]) == (
        "With free coins, ntru-hps4096821 (44,000) wins, ahead of ml-kem-768 (54,000), "
        "in modelled-cycles."
    )


@pytest.mark.parametrize(
    ("ntru", "kem", "saber", "winners"),
    [
        (2e3, 1e3, 1e3, None),
        (11e3, 1e3, 1e3, ["ntru-hps4096821", "ml-kem-768"]),
        (30e3, None, 1e3, None),  # The row that would win has no time for its coins.
        (None, 1e3, 1e3, None),
        (30e3, 1e3, None, ["ml-kem-768"]),  # Saber is behind even with free coins.
    ],
)
def test_only_what_the_figures_prove_is_marked(ntru, kem, saber, winners):
    given = {NTRU: (44e3, ntru), KEM: (54e3, kem), SABER: (70e3, saber)}
    rows = [row(name, time, coin_time=coin) for name, (time, coin) in given.items()]
    upset = coins.upsets(standings_of(*rows, row("saber/peer-x/own", 1e3))).get((3, "encaps"))
    assert (upset and [entry.set for entry in upset.winners]) == winners


def test_an_exchange_pays_for_both_of_its_draws():
    rows = [
        row(name, time, operation, coin_time=None if operation == "decaps" else coin)
        for name, time, coin in ((NTRU, 44e3, 30e3), (KEM, 54e3, 1e3))
        for operation in ("keygen", "encaps", "decaps")
    ]
    found = coins.upsets(standings_of(*rows))
    assert [operation for _, operation in found] == ["keygen", "encaps", "exchange"]
    assert figures(found[3, "exchange"].losers) == [("ntru-hps4096821", 192e3)]


def test_the_winners_and_the_ranking_are_marked():
    standings = standings_of(row(NTRU, 44e3, coin_time=30e3), row(KEM, 54e3, coin_time=1e3))
    (winners,) = rankings.winner_table(standings)
    assert winners.columns[-1].label == "fastest with coins from a seed"
    assert winners.cells[0][-1] == "ml-kem-768"
    (ranking,) = rankings.per_operation(standings)
    assert ranking.notes[0].startswith("Level 3 encaps: With the coins expanded from a seed, ml-")
