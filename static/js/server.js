// Talking to the server, and saying so when that fails.

const trouble = document.getElementById("trouble");
let handlers = {};

export function headers() {
  // Read each time, because signing in again changes the token.
  const name = document.querySelector("meta[name=csrf-cookie]").content;
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${name}=`));
  return { "HX-Request": "true", "X-CSRFToken": cookie?.split("=")[1] ?? "" };
}

export async function reasonFor(response) {
  if (!response) return "The server did not answer.";
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  return plain ? response.text() : `The server answered ${response.status}.`;
}

export function showTrouble(text, { signIn = false, retry, dismiss } = {}) {
  handlers = { retry, dismiss };
  trouble.querySelector("[data-text]").textContent = text;
  trouble.querySelector("[data-sign-in]").hidden = !signIn;
  trouble.querySelector("[data-retry]").hidden = !retry;
  trouble.querySelector("[data-dismiss]").textContent = dismiss ? "Discard" : "Dismiss";
  trouble.hidden = false;
}

export function hideTrouble() {
  trouble.hidden = true;
}

for (const action of ["retry", "dismiss"]) {
  trouble.querySelector(`[data-${action}]`).addEventListener("click", () => {
    hideTrouble();
    handlers[action]?.();
  });
}
