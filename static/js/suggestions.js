// The list of suggestions: which row is current, and what the keys do to it.

import * as viewer from "./viewer.js";

const { url, checksum } = document.getElementById("review").dataset;
const rows = () => [...document.querySelectorAll(".suggestion")];
let currentId, currentGroup, wantsReason;

const current = () => document.getElementById(currentId);
const group = () => document.getElementById(currentGroup);

function mark() {
  const row = current();
  for (const other of document.querySelectorAll(".suggestion.current")) other.classList.remove("current");
  row?.classList.add("current");
  if (!row?.matches("[data-crop]")) return;
  viewer.ready.then(() => {
    const [place] = JSON.parse(row.dataset.places);
    if (!place || !viewer.hasPages() || row.querySelector(".crop")) return;
    const properties = { className: "crop", alt: "As printed", src: `${url}crop/${place.join("/")}?${checksum}` };
    row.querySelector(".details").prepend(Object.assign(document.createElement("img"), properties));
  });
}

function choose(row, scroll = true) {
  if (!row) return;
  [currentId, currentGroup] = [row.getAttribute("id"), row.closest(".group").id];
  mark();
  if (scroll) row.scrollIntoView({ block: "nearest" });
  viewer.show(JSON.parse(row.dataset.places), 0, scroll);
}

function move(by) {
  const all = rows();
  const inGroup = group() && all.findIndex((row) => group().compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING);
  choose(all[current() ? all.indexOf(current()) + by : inGroup - (by < 0)]);
}

const press = (parent, selector) => parent?.querySelector(selector)?.click();

function decide(verdict) {
  press(current(), `.verdicts [value=${verdict}]`);
  move(1);
}

export function goTo(index) {
  const section = document.querySelectorAll(".group")[index];
  [currentId, currentGroup] = [undefined, section.id];
  mark();
  section.scrollIntoView({ block: "nearest" });
  choose(section.querySelector(".suggestion"));
}

export const keys = {
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  a: () => decide("accept"),
  r: () => decide("reject"),
  R: () => {
    wantsReason = true;
    press(current(), ".verdicts [value=reject]");
  },
  Backspace: () => press(current(), "button[value=withdraw]"),
  e: () => press(current(), "[data-reveals='.correction']"),
  y: () => press(current(), "[data-reveals='.why']"),
  x: () => press(group(), ".not-stated"),
  m: () => press(group(), ".more"),
  "+": () => group()?.querySelector(".add [name=value]")?.focus(),
};

document.addEventListener("click", ({ target }) => {
  const row = target.closest(".suggestion");
  // Ticking a row leaves the others where they are, so that the next click lands where it was aimed.
  if (row && row !== current() && !target.closest(".verdicts")) choose(row);
  if (target.closest("[data-step]")) viewer.step(1);
});

document.addEventListener("change", ({ target }) => {
  if (target.name === "reason") press(target.form, ".verdicts [value=reject]");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.name !== "right") return;
  event.preventDefault();
  press(event.target.form, "[formaction]");
});

document.addEventListener("swapped", () => {
  mark();
  if (wantsReason) current()?.querySelector("[name=reason]")?.focus();
  wantsReason = false;
});

choose(rows()[0], false);
