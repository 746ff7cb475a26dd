// Connects the page's controls to the measuring, the ranking and the results file.
import { hasSimd } from "../src/loader.js";
import { doubts } from "./doubts.js";
import { fetchJson, measure } from "./measure.js";
import { rank } from "./ranking.js";
import { results } from "./results.js";
import { element, table } from "./table.js";

const HIDDEN = "the tab was hidden for a while, so the browser may have slowed it";

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} name */
const checked = (name) =>
  Array.from(document.querySelectorAll(`[name=${name}]:checked`), (box) =>
    String(box.getAttribute("value")),
  );

/** @param {string} text */
const say = (text) => (byId("status").textContent = text);

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @returns {Parameters<typeof results>[1]} */
const newSession = () => ({
  run: { state: {}, warnings: [], rows: [] },
  created: new Date(),
  complete: false,
});

/** @type {import("./types.js").Plan} */
let plan;
let session = newSession();
/** @type {AbortController | undefined} */
let running;

function draw() {
  const { rows } = session.run;
  const warnings = [...session.run.warnings, ...doubts(session.run, plan.rules)];
  const failures = rows
    .filter((row) => !row.check.passed)
    .map((row) => `${row.id} FAILED its check, so it is not ranked: ${row.check.failures[0]}`);
  const alerts = [...new Set(failures), ...warnings.map((warning) => `Warning: ${warning}.`)];
  byId("alerts").replaceChildren(...alerts.map((text) => element("p", text)));
  const rankings = rank(rows, checked("operation")[0], plan);
  byId("rankings").replaceChildren(...rankings.map(table));
  byId("results").hidden = rankings.length + failures.length === 0;
}

/** @param {AbortController | undefined} controller */
function setRunning(controller) {
  running = controller;
  for (const id of ["families", "start"]) byId(id).disabled = Boolean(running);
  byId("stop").disabled = byId("progress").hidden = !running;
}

async function start() {
  const families = checked("family");
  const ids = plan.ids.filter((id) => {
    const [set, backend] = id.split("/");
    return families.includes(plan.sets[set].family) && (backend === "ref" || hasSimd());
  });
  if (!ids.length) return say("Choose at least one family.");

  session = newSession();
  const { run } = session;
  if (!hasSimd()) run.warnings.push("this browser has no WebAssembly SIMD, so only ref runs");
  const controller = new AbortController();
  setRunning(controller);
  draw(); // Nothing more is drawn until the end, as that would disturb the timing.
  /** @type {import("./measure.js").Progress} */
  const progress = (text, done) => {
    say(text);
    byId("progress").setAttribute("value", String(done));
  };
  try {
    await measure(run, ids, plan.rules, progress, controller.signal);
    session.complete = true;
    const passed = new Set(run.rows.filter((row) => row.check.passed).map((row) => row.id));
    say(`Done. ${passed.size} of ${ids.length} implementations passed their checks.`);
  } catch (error) {
    const kept = run.controls ? " The ranks below rest on fewer rounds, so they are unsure." : "";
    say((controller.signal.aborted ? "Stopped." : `Failed: ${messageOf(error)}.`) + kept);
  }
  setRunning(undefined);
  draw();
}

function save() {
  const text = JSON.stringify(results(plan, session, byId("machine").value));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "results.json";
  link.click();
}

/** @param {string} id @param {() => unknown} action */
function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit("controls", start);
onSubmit("saving", save);
byId("stop").addEventListener("click", () => running?.abort());
byId("operations").addEventListener("change", draw);
document.addEventListener("visibilitychange", () => {
  const { warnings } = session.run;
  if (running && document.hidden && !warnings.includes(HIDDEN)) warnings.push(HIDDEN);
});

try {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has no WebAssembly");
  plan = await fetchJson("plan.json");
  setRunning(undefined);
  say("Ready. All the families take a minute or two.");
} catch (error) {
  say(`Failed: ${messageOf(error)}.`);
}
