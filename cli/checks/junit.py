"""The outcomes of `check` as JUnit XML, with all that Jenkins's xUnit schema requires."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from kemrank.reports.results import Check


def _text(text: str) -> str:
    """XML has no way to hold most control characters, which a crashing program may print."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def write(
    path: Path, suites: Mapping[str, Mapping[str, Check]], gaps: Mapping[str, Mapping[str, str]]
) -> None:
    """`gaps` has what each suite left out, with the reasons."""
    root = ElementTree.Element("testsuites", name="kemrank check")
    for name in {**suites, **gaps}:
        outcomes, skipped = suites.get(name, {}), gaps.get(name, {})
        counts = {
            "tests": len(outcomes) + len(skipped),
            "failures": sum(not outcome.passed for outcome in outcomes.values()),
            "errors": 0,
            "skipped": len(skipped),
        }
        suite = ElementTree.SubElement(root, "testsuite", name=_text(name))
        suite.attrib |= {key: str(count) for key, count in counts.items()}
        for title in (*skipped, *outcomes):
            case = ElementTree.SubElement(
                suite, "testcase", classname=_text(name), name=_text(title)
            )
            if title in skipped:
                ElementTree.SubElement(case, "skipped", message=skipped[title])
            elif not outcomes[title].passed:
                failure = ElementTree.SubElement(case, "failure", message=outcomes[title].method)
                failure.text = "\n".join(map(_text, outcomes[title].failures))
    ElementTree.indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
