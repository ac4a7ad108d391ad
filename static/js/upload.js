// Dropped files go up one at a time, so that each is safe on the server whatever happens to the next.

import { headers, reasonFor } from "./server.js";

const drop = document.getElementById("drop");
const receipts = document.getElementById("receipts");
const waiting = [];

async function* filesIn(entry) {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) return yield await new Promise((resolve, reject) => entry.file(resolve, reject));
  const reader = entry.createReader();
  for (let some; (some = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
    for (const child of some) yield* filesIn(child);
  }
}

async function send(file) {
  const body = new FormData();
  body.append("files", file);
  const fits = file.size < drop.dataset.limit;
  const response = fits && (await fetch(drop.dataset.url, { method: "POST", body, headers: headers() }).catch(() => {}));
  if (response?.ok) return receipts.insertAdjacentHTML("beforeend", await response.text());
  const reason = fits ? await reasonFor(response) : `An upload may hold ${drop.dataset.limit / 1e6} MB at most.`;
  const textContent = `${file.name} was not saved. ${reason}`;
  receipts.append(Object.assign(document.createElement("p"), { className: "notice error", textContent }));
}

async function add(files) {
  const idle = !waiting.length;
  waiting.push(...files);
  if (!idle) return;
  const progress = drop.querySelector("[data-progress]");
  const usual = progress.textContent;
  for (; waiting.length; waiting.shift()) {
    progress.textContent = `Sending ${waiting[0].name} (${waiting.length} to go)`;
    await send(waiting[0]);
    document.body.dispatchEvent(new Event("uploaded"));
  }
  progress.textContent = usual;
}

if (drop) {
  drop.addEventListener("change", ({ target }) => {
    add([...target.files]);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", type === "dragover");
    });
  }
  document.addEventListener("drop", async ({ dataTransfer }) => {
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
      if (entry?.isDirectory) for await (const inside of filesIn(entry)) add([inside]);
      else add([file]);
    }
  });
  addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
}
