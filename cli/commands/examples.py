"""What `--help` ends with."""

import textwrap

EXAMPLES = {
    "run": [
        "run --only 'ml-kem-*'",
        "run multipliers --platform model:a72 --only family:saber --out saber",
        "run --ring 'x^761-x-1 mod 4591' --small 1 --platform model:a72",
        "run --multiplier ntru-hps2048677=toom:T3.T4.K2.K2.S16 --only ntru-hps2048677",
        "run deploy --only 'x25519*' --only 'ml-kem-*'",
        "run --platform native --without sha-ni,vaes,vbmi",
        "run --like theirs/results.json --out mine",
    ],
    "check": ["check --platform qemu --only '*/neon'", "check --constant-time --junit junit.xml"],
    "list": ["list --platform model:a72 --only 'kyber*/neon'"],
    "report": [
        "report pi/ mac/ --out report.html",
        "report pi/ --table ranking --table ntt-vs-toom --out tables.tex",
        "report pi/ --run native --chart ranking:encaps --out encaps.pdf",
    ],
    "compare": ["compare old/ new/ --format md", "compare old/ new/ --threshold 2"],
    "history": [
        "history results/* --out history.html",
        "history results/* --only ml-kem-768 --threshold 2",
    ],
    "profile": ["profile saber/neon/toom --platform model:a72 --operation decaps"],
    "tune": ["tune --only lightsaber --platform model:a72 --seconds 60 --emit winner"],
    "doctor": ["doctor --platform ssh:pi4"],
    "calibrate": ["calibrate --core a72"],
    "synth": ["synth"],
    "assemble": ["assemble --out roms"],
}
OVERVIEW = ("run", "check", "report", "compare", "history", "profile", "tune")
"""The commands whose first example stands in `kemrank --help`."""


def _tables() -> str:
    from kemrank.reports.tables import index  # It loads pandas, so only --help pays for it.

    names = textwrap.fill(", ".join(index.NAMES), 76, break_on_hyphens=False)
    return f"tables of `report --table`:\n{textwrap.indent(names, '  ')}"


def epilogue(command: str) -> str:
    """Of one command, or without a name of kemrank itself."""
    lines = EXAMPLES[command] if command else [EXAMPLES[name][0] for name in OVERVIEW]
    examples = "\n".join(["examples:", *(f"  kemrank {line}" for line in lines)])
    return f"{examples}\n\n{_tables()}" if command in ("", "report") else examples
