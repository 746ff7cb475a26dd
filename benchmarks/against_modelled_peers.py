"""Our modelled cycles over those of the fastest public NEON code, in the same model.

modelled_peers.csv holds the peers' cycles and commits. They are figures on record: nothing here
builds the peers, so a change to the model outdates them.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

import pandas as pd

import kemrank

OPERATIONS = ["keygen", "encaps", "decaps"]


def ratios(results: Path) -> pd.DataFrame:
    ours = kemrank.load(results)
    ours = ours[(ours["backend"] != "ref") & (ours["coins"] == "free")]
    peers = pd.read_csv(Path(__file__).with_name("modelled_peers.csv"), keep_default_na=False)
    peers = peers.melt(list(peers.columns[:5]), OPERATIONS, "operation", "peer_cycles")
    both = peers.merge(ours, on=["platform", "scheme", "operation"], suffixes=("_wanted", ""))
    both = both[
        (both["multiplier_wanted"] == "") | (both["multiplier_wanted"] == both["multiplier"])
    ]
    both = both.assign(ratio=both["median"] / both["peer_cycles"])
    cells = ["platform", "group", "peer", "scheme", "operation"]
    fastest = both.groupby(cells, sort=False)["ratio"].min()
    return fastest.groupby(level=cells[:3], sort=False).agg([geometric_mean, "max", "count"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="of `kemrank run` on the models")
    try:
        print(ratios(parser.parse_args().results).to_string(float_format="{:.2f}".format))
    except kemrank.UsageError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
