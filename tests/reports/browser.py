"""report.html in a real browser. It needs Chromium and Playwright, so it runs only when named:

pip install playwright && pytest tests/reports/browser.py
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from synthetic import LABELS, hostile

from kemrank.reports import output


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report offline. Any error, dialog or request fails the test."""
    faults = []

    def open_page(label="plain", width=1280, theme="light"):
        output.write_reports(hostile(label), tmp_path)
        address = (tmp_path / "report.html").as_uri()
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, color_scheme=theme, offline=True)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console", lambda line: line.type in ("error", "warning") and faults.append(line.text)
        )
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda each: each.url != address and faults.append(each.url))
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults


def draw(chart):
    chart.scroll_into_view_if_needed()
    expect(chart.locator(".point, .hm").first).to_be_attached(timeout=30_000)


def test_every_view_of_every_chart_draws(visit):
    charts = visit().locator("#part-0 .chart").all()
    assert len(charts) == 6
    for chart in charts:
        for index in range(chart.locator("option").count()):
            chart.locator("select").select_option(index=index)
            draw(chart)


def test_nothing_overflows_a_phone(visit):
    page = visit(width=360)
    for chart in page.locator("#part-0 .chart").all():
        draw(chart)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_charts_follow_the_theme(visit):
    page = visit(theme="dark")
    draw(page.locator(".chart").first)
    canvas = page.locator(".main-svg").first
    expect(canvas).to_have_css("background-color", "rgb(27, 32, 41)")
    page.click("#theme")
    expect(canvas).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_table_sorts_by_number_and_filters(visit):
    table = visit().locator("[data-table=figures]").first
    table.locator("summary").click()

    def medians():
        cells = table.locator("tbody tr:visible td:nth-child(4)").all_inner_texts()
        return [float(cell.replace(",", "")) for cell in cells]

    first = medians()
    assert first != sorted(first)
    for expected in (sorted(first), sorted(first, reverse=True), first):
        table.get_by_role("button", name="median").click()
        assert medians() == expected
    table.locator("input").fill("KYBER512/neon/toom decaps")
    assert len(medians()) == 1


@pytest.mark.parametrize("label", LABELS)
def test_a_label_stays_text(visit, label):
    page = visit(label)
    for chart in page.locator("#part-0 .chart").all()[:3]:
        draw(chart)
    expect(page.locator("#winners h3").first).to_contain_text(label)
    assert page.locator("img").count() == 0
