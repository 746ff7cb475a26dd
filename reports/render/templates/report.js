"use strict";
const root = document.documentElement;
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const colour = (name) => getComputedStyle(root).getPropertyValue(`--${name}`).trim();

// Charts

function themed(panel) {
  const axis = { gridcolor: colour("rule"), zeroline: false, fixedrange: true, automargin: true };
  const layout = {
    margin: { l: 4, r: 12, t: 4, b: 4 },
    font: { color: colour("text"), family: "system-ui, sans-serif", size: 12 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    showlegend: false,
    dragmode: false,
    ...panel.layout,
  };
  for (const name of ["xaxis", "yaxis"]) {
    if (layout[name]) layout[name] = { ...axis, ...layout[name] };
  }
  for (const trace of panel.data) {
    if (trace.error_x) trace.error_x.color = colour("text");
  }
  return { data: panel.data, layout, config: { responsive: true, displayModeBar: false } };
}

const drawing = new WeakMap();

/** Gives each panel its room, so that the page does not shift when it is drawn. */
function layOut(chart) {
  const views = JSON.parse(chart.querySelector("script").textContent);
  const panels = withSending(chart, views[chart.querySelector("select").selectedIndex]);
  const holder = chart.querySelector(".panels");
  for (const plot of all(".js-plotly-plot", holder)) {
    drawing.get(plot).then(() => Plotly.purge(plot)); // Plotly throws if purged in mid-draw.
  }
  holder.replaceChildren();
  return panels.map((panel) => {
    const cell = holder.appendChild(document.createElement("div"));
    cell.appendChild(document.createElement("h4")).textContent = panel.title;
    const plot = cell.appendChild(document.createElement("div"));
    plot.style.height = `${panel.layout.height}px`;
    if (panel.note) cell.appendChild(document.createElement("small")).textContent = panel.note;
    return [plot, panel];
  });
}

function draw(chart) {
  for (const [plot, panel] of layOut(chart)) drawing.set(plot, Plotly.newPlot(plot, themed(panel)));
}

const undrawn = new Set(all(".chart"));

function drawOnce(chart) {
  if (undrawn.delete(chart)) draw(chart);
}

// A report of many runs holds hundreds of panels, so each waits until it is nearly in view.
const nearby = new IntersectionObserver(
  (changes) => changes.forEach((change) => change.isIntersecting && drawOnce(change.target)),
  { rootMargin: "300px" },
);
for (const chart of undrawn) {
  layOut(chart);
  nearby.observe(chart);
  chart.querySelector("select").addEventListener("change", () => draw(chart));
  chart.querySelector(".link")?.addEventListener("input", () => draw(chart));
}
addEventListener("beforeprint", () => undrawn.forEach(drawOnce));

// Light and dark

function setDark(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  all(".chart").filter((chart) => !undrawn.has(chart)).forEach(draw);
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setDark(prefersDark.matches);
prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
document.getElementById("theme").onclick = () => setDark(root.dataset.theme !== "dark");
