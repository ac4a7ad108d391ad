// What every page has: menus, the theme, autocomplete, and word of a poll that failed.

import { headers, hideTrouble, showTrouble } from "./server.js";

const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("[data-theme-switch]")) {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
  }
});

async function complete({ target }) {
  const list = target.list;
  if (!list?.dataset.url) return;
  const typed = target.value;
  const response = await fetch(`${list.dataset.url}&value=${encodeURIComponent(typed)}`, { headers: headers() }).catch(() => {});
  if (response?.ok && target.value === typed) list.innerHTML = await response.text();
}
document.addEventListener("input", complete);
document.addEventListener("focusin", complete);

let stale = false;
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && stale) hideTrouble();
  if (detail.successful) stale = false;
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail }) => {
    const signIn = detail.xhr.status === 401;
    stale = true;
    showTrouble(`This page is not up to date. ${signIn ? "Your sign-in has expired." : "The server did not answer."}`, { signIn });
  });
}
