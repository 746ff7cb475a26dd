// Uses report.html in a frame as a reader would, for test_browser.py.
const frame = document.createElement("iframe");
const all = (selector, within = frame.contentDocument) => [...within.querySelectorAll(selector)];
const one = (selector, within) => all(selector, within)[0];
const charts = () => all("#part-0 .chart");
const marks = (chart) => all(".point, .hm", chart).length;

async function until(condition) {
  for (const end = Date.now() + 60_000; !condition(); ) {
    if (Date.now() > end) throw new Error(`never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function show(chart) {
  chart.scrollIntoView();
  await until(() => marks(chart));
}

export async function open(address) {
  if (frame.getAttribute("src") === address) return;
  frame.remove();
  Object.assign(frame, { src: address, width: 1280, height: 400 });
  document.body.append(frame);
  await new Promise((resolve) => (frame.onload = resolve));
}

export const takeFaults = () => frame.contentWindow.faults.splice(0);
export const texts = (selector) => all(selector).map((each) => each.textContent);

/** For each chart, the marks in its first view and in at most that many of its last. */
export async function drawViews(most) {
  const found = [];
  for (const chart of charts()) {
    await show(chart);
    const counts = [marks(chart)];
    const menu = one("select", chart);
    for (let view = Math.max(1, menu.length - (most ?? Infinity)); view < menu.length; view++) {
      menu.selectedIndex = view;
      menu.dispatchEvent(new Event("change"));
      await show(chart);
      counts.push(marks(chart));
    }
    found.push(counts);
  }
  return found;
}

async function chartBackground() {
  await show(charts()[0]);
  return getComputedStyle(one(".main-svg")).backgroundColor;
}

/** A frame takes the theme that it prefers from its element. */
export async function preferTheme(theme) {
  frame.style.colorScheme = theme;
  await until(() => frame.contentDocument.documentElement.dataset.theme === theme);
  return chartBackground();
}

export function switchTheme() {
  one("#theme").click();
  return chartBackground();
}

function column(name, label) {
  const block = one(`[data-table=${name}]`);
  block.open = true;
  const button = all("th button", block).find((each) => each.textContent === label);
  const shown = () => all("tbody tr", block).filter((line) => line.checkVisibility());
  const cells = () => shown().map((line) => line.cells[button.parentElement.cellIndex].textContent);
  return { box: one("input", block), button, cells };
}

export function sort(name, label) {
  const { button, cells } = column(name, label);
  button.click();
  return cells();
}

export function filter(name, label, query) {
  const { box, cells } = column(name, label);
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return cells();
}

/** By how many pixels the page, with every table unfolded, is wider than the screen. */
export async function overflow(width) {
  for (const chart of charts()) await show(chart);
  frame.width = width;
  const fits = (plot) => one(".main-svg", plot).clientWidth <= width;
  await until(() => all(".js-plotly-plot").every(fits));
  for (const block of all("details")) block.open = true;
  const { scrollWidth, clientWidth } = frame.contentDocument.documentElement;
  return scrollWidth - clientWidth;
}

export async function plantFaults() {
  one("main").insertAdjacentHTML("beforeend", '<img src="x" onerror="alert(1); missing()">');
  await until(() => frame.contentWindow.faults.length >= 3);
  one("img").remove();
  return takeFaults();
}

/** The text of each line that a filter leaves, and what the page says of it. */
export function search(name, label, query) {
  return [filter(name, label, query), one(`[data-table=${name}] output`).textContent];
}

const settled = () => new Promise((resolve) => setTimeout(resolve, 100));

/** Whether a finger on either end of the element would touch it, and nothing that lies over it. */
function isInView(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const at = (x) => frame.contentDocument.elementFromPoint(x, (top + bottom) / 2);
  return [left + 2, right - 2].every((x) => element.contains(at(x)));
}

export async function resize(width, height) {
  Object.assign(frame, { width, height });
  frame.contentWindow.scrollTo(0, 0);
  await settled();
}

export const inView = (selector) => all(selector).filter(isInView).map((each) => each.textContent);

/** Folds every table, and gives those that the menu then fails to bring into view. */
export function unreachable() {
  const blocks = all("[data-table]");
  for (const block of blocks) block.open = false;
  const missed = blocks.filter((block) => {
    const button = one("[popovertarget]");
    if (!isInView(button)) return true;
    button.click();
    one(`#menu a[href="#${block.id}"]`).click();
    const reached = block.open && isInView(one("summary", block));
    block.open = false;
    return !reached;
  });
  return missed.map((block) => block.id);
}

/** The cells of a table's first line that can be read once it is scrolled to its end. */
export async function scrolledLine(name) {
  const block = one(`[data-table=${name}]`);
  block.open = true;
  block.scrollIntoView();
  const scroller = one(".scroll", block);
  await until(() => one(".pinned", block));
  await settled();
  scroller.scrollLeft = scroller.scrollWidth;
  await settled();
  const cells = [...one("tbody tr", block).cells].filter(isInView);
  return cells.map((cell) => cell.textContent);
}

/** Types into the fields of the chart with sending, and reads its last panel and its message. */
export async function setLink(part, values) {
  const chart = one(`#part-${part} .chart:has(.link)`);
  chart.scrollIntoView();
  for (const [name, value] of Object.entries(values)) {
    const field = one(`input[name=${name}]`, chart);
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const said = one("output", chart).textContent;
  if (!said) await show(chart);
  const plot = all(".js-plotly-plot", chart).at(-1);
  return {
    fields: all("input", chart).map((field) => field.name),
    legend: plot ? all(".legendtext", plot).map((each) => each.textContent) : [],
    stems: plot ? all(".yerror", plot).length : 0,
    said,
  };
}

export const click = (selector) => one(selector).click();
