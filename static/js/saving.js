// Clicks go to the server one at a time and in order. One that fails stays in line, with those behind it, until it is retried.
// An answer is a list of elements, each of which replaces the one with its id.

import { headers, hideTrouble, reasonFor, showTrouble } from "./server.js";

const PATIENCE = 60_000;
const waiting = [];
let busy = false;

export function load(url) {
  enqueue({ url });
}

function enqueue(action) {
  waiting.push(action);
  drain();
}

const unsaved = () => waiting.filter((action) => action.body).length;
const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail }));

function status(text) {
  const label = document.getElementById("saving");
  if (label) label.textContent = text;
}

async function drain() {
  if (busy) return;
  busy = true;
  document.body.setAttribute("aria-busy", "true");
  while (waiting.length && (await attempt(waiting[0]))) waiting.shift();
  document.body.removeAttribute("aria-busy");
  busy = false;
  if (!waiting.length) announce("settled");
}

async function attempt(action) {
  const form = action.formId && document.getElementById(action.formId);
  // An earlier click of ours may have moved on what this one says that it saw.
  for (const field of form?.querySelectorAll?.("[data-fresh]") ?? []) action.body.set(field.name, field.value);
  if (action.body) status("Saving…");
  let response, html;
  try {
    const options = { method: action.body ? "POST" : "GET", body: action.body, headers: headers() };
    response = await fetch(action.url, { ...options, signal: AbortSignal.timeout(PATIENCE) });
    if (response.ok) html = await response.text();
  } catch {
    response = undefined;
  }
  if (response?.ok) {
    // A refusal stays on show: the click behind it must not wipe it away unread.
    if (action.stalled) hideTrouble();
    if (action.body) status("Saved");
    form?.classList?.remove("refused");
    if (response.headers.has("HX-Redirect")) {
      waiting.length = 0;
      location.assign(response.headers.get("HX-Redirect"));
    }
    swap(html);
    return true;
  }
  const reason = await reasonFor(response);
  status(unsaved() ? "Not saved" : "");
  if (response && response.status < 500 && response.status !== 401) {
    showTrouble(action.body ? `Not saved. ${reason}` : reason);
    form?.classList?.add("refused");
    announce("refused", { status: response.status });
    return true;
  }
  action.stalled = true;
  const count = unsaved();
  const lead = count > 1 ? `Your last ${count} changes were not saved.` : count ? "Your change was not saved." : "";
  showTrouble(`${lead} ${reason}`, { signIn: response?.status === 401, retry: drain, dismiss: discard });
  return false;
}

function discard() {
  waiting.length = 0;
  location.reload();
}

function swap(html) {
  const answer = Object.assign(document.createElement("template"), { innerHTML: html });
  const focused = document.activeElement;
  for (const element of [...answer.content.children]) {
    const old = document.getElementById(element.id);
    if (!old || (old === focused && old.matches("textarea"))) continue;
    old.replaceWith(element);
    htmx.process(element);
    if (element.matches("dialog[data-show]")) element.showModal();
  }
  announce("swapped");
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-save]")) return;
  event.preventDefault();
  const body = new FormData(form, submitter);
  body.set("offer", document.querySelector("[data-offer]")?.dataset.offer ?? "");
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const same = JSON.stringify([url, ...body]);
  if (waiting.at(-1)?.same === same && !form.matches("[data-repeatable]")) return drain();
  if (!waiting.length) hideTrouble();
  enqueue({ url, body, same, formId: form.getAttribute("id") });
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-on-change]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click could land on whatever the first one brought there.
  if (event.detail > 1 && button?.form?.matches("[data-save]")) event.preventDefault();
  if (button?.dataset.load) load(button.dataset.load);
});

addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
