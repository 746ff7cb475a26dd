// Draws one level's ranking.

/**
 * Strings go in as text.
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {number | undefined} ns */
function microseconds(ns) {
  if (ns === undefined) return "";
  const digits = ns < 10_000 ? 2 : ns < 100_000 ? 1 : 0;
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return (ns / 1000).toLocaleString("en", format);
}

/** @param {{level: number, places: import("./ranking.js").Place[]}} ranking */
export function table({ level, places }) {
  const slowest = Math.max(...places.map((place) => place.ratio));
  const rows = places.map((place) => {
    const bar = element("div");
    bar.className = "bar";
    bar.style.width = `${(100 * place.ratio) / slowest}%`;
    const how = element("small", place.id.split("/").slice(place.ref ? 1 : 2).join("/"));
    return element(
      "tr",
      element("td", String(place.rank ?? "")),
      element("th", place.set, " ", how, ...(level ? [bar] : [])),
      element("td", microseconds(place.time)),
      element("td", level ? place.ratio.toFixed(2) : ""),
      element("td", microseconds(place.refTime)),
    );
  });
  const titles = ["#", "Set", "µs", "Ratio", "ref, µs"].map((title) => element("th", title));
  const card = element(
    "div",
    element(
      "table",
      element("caption", level ? `Level ${level}` : "Below level 1, so not ranked"),
      element("thead", element("tr", ...titles)),
      element("tbody", ...rows),
    ),
  );
  card.className = "card";
  return card;
}
