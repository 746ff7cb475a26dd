// Sorts and filters the tables, and pins the columns that name their lines.
"use strict";

const byText = new Intl.Collator("en", { numeric: true }).compare;
const number = (text) => parseFloat(text.replaceAll(",", ""));

// Clicks cycle through ascending, descending and the first order. Empty cells stay last.
function sort(table, rows, heading) {
  const next = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
  all("[aria-sort]", table).forEach((each) => each.removeAttribute("aria-sort"));
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent, row]);
  if (next) {
    heading.setAttribute("aria-sort", next);
    const order = heading.matches(".n") ? (a, b) => number(a) - number(b) : byText;
    const sign = next === "ascending" ? 1 : -1;
    keyed.sort(([a], [b]) => (a && b ? sign * order(a, b) : !a - !b));
  }
  keyed.forEach(([, row]) => table.tBodies[0].append(row));
}

// Filtering

const LEVEL = /(?<![\p{L}\d-])(?:level|category|l)[\s:=_-]*(\d)(?!\d)/gu;
const SPELLINGS = [
  [/crystals/g, ""],
  [/(en|de)capsulat(ion|e)/g, "$1caps"],
  [/key[\s-]*gen(eration)?/g, "keygen"],
  [/toom[\s-]*cook/g, "toom"],
];
const respell = (text) =>
  SPELLINGS.reduce((made, [from, to]) => made.replace(from, to), text.toLowerCase());
const squash = (text) => text.replace(/[\p{Pd}_,]/gu, "");
const wordsOf = (text) => text.split(/[\s/]+/).filter(Boolean);

/** The rows that a query means. The strictest reading of it that finds any counts. */
function matching(table, rows, query) {
  const levels = [...respell(query).matchAll(LEVEL)].map((match) => match[1]);
  const rest = respell(query).replace(LEVEL, " ");
  const textOf = (cells) => squash(respell(cells.map((cell) => cell.textContent).join(" ")));
  const lines = rows
    .filter((row) => !levels.length || levels.includes(row.dataset.level))
    .map((row) => ({ row, whole: textOf([...row.cells]), names: textOf(all(":not(.n)", row)) }));
  // Where operations are columns, "kyber768 encaps" is after a line and a column.
  const headings = wordsOf(textOf(all("th.group", table)));
  const readings = [
    ["whole", squash(rest).replace(/(\p{L})\s+(\d)/gu, "$1$2")],
    ["whole", squash(rest)],
    ["names", rest.replace(/\p{Pd}|_|(?<=\p{L})(?=\d)/gu, " ")],
  ];
  for (const [part, text] of readings) {
    const words = wordsOf(text).filter(
      (word) => !headings.includes(word) || lines.some((line) => line[part].includes(word)),
    );
    const found = lines.filter((line) => words.every((word) => line[part].includes(word)));
    if (found.length) return new Set(found.map((line) => line.row));
  }
  return new Set();
}

function filter(block, rows, query) {
  const kept = matching(block.querySelector("table"), rows, query);
  for (const row of rows) row.hidden = !kept.has(row);
  const count = kept.size ? `${kept.size} of ${rows.length} lines` : `No line matches “${query}”.`;
  block.querySelector("output").textContent = query ? count : "";
}

// Pinning

const ROOM_FOR_FIGURES = 90;

/** Pins the first naming column, and as many others as leave room for a figure. */
function pin(scroller) {
  const headings = all("thead tr:last-child th", scroller);
  const width = (index) => headings[index].getBoundingClientRect().width;
  const chosen = [];
  let taken = 0;
  for (const index of JSON.parse(scroller.dataset.names)) {
    if (chosen.length && taken + width(index) > scroller.clientWidth - ROOM_FOR_FIGURES) continue;
    chosen.push(index);
    taken += width(index);
  }
  const offsets = new Map();
  let left = 0;
  for (const index of chosen.sort((a, b) => a - b)) {
    offsets.set(index, left);
    left += width(index);
  }
  scroller.style.setProperty("--pinned", `${taken}px`);
  for (const row of scroller.querySelector("table").rows) {
    for (const index of JSON.parse(scroller.dataset.names)) {
      row.cells[index].classList.toggle("pinned", offsets.has(index));
      row.cells[index].style.left = offsets.has(index) ? `${offsets.get(index)}px` : "";
    }
  }
}

// Unfolding, filtering and turning the phone each change a size.
const resized = new ResizeObserver((changes) => {
  const scrollers = new Set(changes.map((change) => change.target.closest(".scroll")));
  for (const scroller of scrollers) if (scroller.checkVisibility?.() ?? true) pin(scroller);
});

for (const block of all("[data-table]")) {
  const table = block.querySelector("table");
  const rows = all("tbody tr", table);
  for (const button of all("th button", table)) {
    button.addEventListener("click", () => sort(table, rows, button.parentElement));
  }
  const box = block.querySelector("input");
  box.addEventListener("input", () => filter(block, rows, box.value.trim()));
  resized.observe(table);
  resized.observe(table.parentElement);
}
