// The review page: its tabs, its keys, search in the paper, and turning selected words into a value.

import "./grid.js";
import { load } from "./saving.js";
import { headers } from "./server.js";
import * as suggestions from "./suggestions.js";
import * as viewer from "./viewer.js";

const ATTEND_EVERY = 20_000;
const review = document.getElementById("review");
const finder = document.getElementById("find");
const picker = document.getElementById("selection");
const tab = () => review.querySelector("[role=tab][aria-selected=true]");

function openTab(button) {
  for (const other of review.querySelectorAll("[role=tab]")) other.ariaSelected = other === button;
  for (const panel of review.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== button.dataset.tab;
}

function count([index, total]) {
  if (finder) document.getElementById("found").textContent = total ? `${index + 1} of ${total}` : finder.value && "Not found";
}

async function search() {
  const places = await viewer.find(finder.value);
  viewer.show(places);
  count([0, places.length]);
}

finder?.addEventListener("input", search);
finder?.addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && count(viewer.step(shiftKey ? -1 : 1)));

document.addEventListener("selectionchange", () => {
  if (!picker || picker.contains(document.activeElement)) return;
  const selected = viewer.selection();
  picker.hidden = !selected;
  if (!selected) return;
  const { paragraph, start, end, value } = picker.elements;
  [paragraph.value, start.value, end.value] = selected.place;
  value.value = selected.text;
});

picker?.addEventListener("submit", () => {
  picker.hidden = true;
  getSelection().removeAllRanges();
  openTab(review.querySelector("[data-tab=suggestions]"));
});
// Safari gives a clicked button no focus, and the click would end the selection before it counts.
picker?.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("button, img") ?? {};
  if (dataset?.tab) openTab(target.closest("button"));
  if (dataset?.opens) document.getElementById(dataset.opens).showModal();
  if (dataset?.showPlace) viewer.show([JSON.parse(dataset.showPlace)]);
  if (dataset?.find) search((finder.value = dataset.find));
  if (dataset?.reveals) {
    const part = target.closest("form").querySelector(dataset.reveals);
    part.hidden = !part.hidden;
    part.querySelector("input, textarea")?.select();
    part.querySelector("input, textarea")?.focus();
  }
});

function actionFor(key) {
  if (/^[1-5]$/.test(key) && picker && !picker.hidden) return () => picker.querySelectorAll("button")[key - 1].click();
  if (key === "n" || key === "p") return () => count(viewer.step(key === "n" ? 1 : -1));
  if (tab().dataset.tab === "suggestions") {
    if (/^[1-5]$/.test(key)) return () => suggestions.goTo(key - 1);
    if (key in suggestions.keys) return suggestions.keys[key];
  }
  const control = [...review.querySelectorAll("[data-key]")].find((found) => found.dataset.key === key && found.offsetParent);
  return control && (() => (control.matches("button") ? control.click() : control.focus()));
}

// Keys typed ahead of a tab that is still loading are kept for it.
const typedAhead = [];
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || review.querySelector("dialog[open]")) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) return void (key === "Escape" && target.blur());
  if (key.startsWith("Arrow") && target.id === "viewer") return;
  const action = actionFor(key);
  if (action) event.preventDefault();
  if ("ct".includes(key) && document.body.hasAttribute("aria-busy")) typedAhead.push(key);
  else action?.();
});
document.addEventListener("settled", () => typedAhead.splice(0).forEach((key) => actionFor(key)?.()));

document.addEventListener("refused", ({ detail }) => {
  if (detail.status === 409 && ["suggestions", "settle"].includes(tab().dataset.tab)) load(tab().dataset.load);
});

if ("curates" in review.dataset) {
  setInterval(() => {
    if (document.hasFocus()) fetch(`${review.dataset.url}attend`, { method: "POST", headers: headers() }).catch(() => {});
  }, ATTEND_EVERY);
}
