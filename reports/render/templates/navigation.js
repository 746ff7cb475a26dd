// The bar that stays in view, and the choice of operation in the opening table.
"use strict";

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const block = target?.closest("details");
  if (block) block.open = true;
  document.getElementById("menu").hidePopover?.();
  target?.scrollIntoView();
}

addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href^='#']");
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
if (location.hash) reveal(location.hash);

for (const link of all("a[href^='#note-']")) {
  link.title = document.getElementById(link.hash.slice(1)).textContent;
}

function showPlace() {
  const links = all("nav .runs a");
  const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
  const here = links.findLast((link) => top(link) < innerHeight / 3);
  for (const link of links) link.setAttribute("aria-current", link === here);
}

addEventListener("scroll", showPlace, { passive: true });
showPlace();

const choices = all("#winners [aria-pressed]");
for (const choice of choices) {
  choice.addEventListener("click", () => {
    all("#winners .view").forEach((view, index) => {
      view.hidden = choices[index] !== choice;
      choices[index].setAttribute("aria-pressed", !view.hidden);
    });
  });
}
