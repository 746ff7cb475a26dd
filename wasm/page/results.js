// The results file of docs/results.md, as far as a browser can tell.

/** In this order, as most browsers also claim to be others. */
const ENGINES = [
  { platform: "wasm:firefox", name: "Firefox", pattern: /Firefox\/([\d.]+)/ },
  { platform: "wasm:chromium", name: "Chromium", pattern: /Chrome\/(\d+)/ },
  { platform: "wasm:safari", name: "Safari", pattern: /Version\/([\d.]+).*Safari/ },
];

/** @param {string} agent */
function identify(agent) {
  for (const { platform, name, pattern } of ENGINES) {
    const version = pattern.exec(agent)?.[1];
    if (version) return { platform, engine: `${name} ${version}` };
  }
  return { platform: "wasm:browser", engine: "an unknown browser" };
}

/**
 * @param {import("./types.js").Plan} plan
 * @param {{run: import("./types.js").Run, created: Date, complete: boolean}} session
 * @param {string} machine
 */
export function results(plan, { run, created, complete }, machine) {
  const { platform, engine } = identify(navigator.userAgent);
  return {
    format: plan.format,
    version: plan.version,
    commit: plan.commit,
    created: created.toISOString().replace(/\.\d+Z$/, "+00:00"),
    suite: "page",
    complete,
    sets: plan.sets,
    runs: [
      {
        ...run,
        platform,
        machine: machine.trim() || "unnamed machine",
        build: { ...plan.build, name: `${plan.build.name} in ${engine}` },
        unit: "ns",
        origin: "measured",
        counter: { name: "clock" },
        state: { engine, "user agent": navigator.userAgent, ...run.state },
        rows: run.rows.filter((row) => row.samples.length || !row.check.passed),
      },
    ],
  };
}
