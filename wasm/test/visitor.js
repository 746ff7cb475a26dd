// Uses the page in a frame as a visitor would, for test_page.py.
const frame = document.createElement("iframe");
frame.src = "index.html";
frame.width = 320;
document.body.append(frame);
await new Promise((resolve) => (frame.onload = resolve));

const page = frame.contentDocument;
const byId = (id) => page.getElementById(id);
const all = (selector, within = page) => [...within.querySelectorAll(selector)];
const statuses = [];
const record = () => statuses.push(byId("status").textContent);
new MutationObserver(record).observe(byId("status"), { childList: true });

async function status(pattern) {
  while (!pattern.test(byId("status").textContent)) {
    if (byId("status").textContent.startsWith("Failed")) throw new Error(statuses.at(-1));
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export async function visit(machine) {
  await status(/^Ready/);
  const families = all("[name=family]");
  for (const box of families) box.click();
  byId("start").click();
  await status(/^Choose at least one/);
  for (const box of families) box.click();

  byId("start").click();
  byId("stop").click();
  await status(/^Stopped/);
  byId("start").click();
  await status(/^Done/);

  const tables = {};
  for (const choice of all("[name=operation]")) {
    choice.click();
    const cells = (row) => all("td, th", row).map((cell) => cell.textContent);
    tables[choice.value] = all("tbody tr").map(cells);
  }
  byId("machine").value = machine;
  byId("save").click();
  const { scrollWidth, clientWidth } = page.documentElement;
  const alerts = all("#alerts p").map((alert) => alert.textContent);
  return { statuses, tables, alerts, overflows: scrollWidth > clientWidth };
}
