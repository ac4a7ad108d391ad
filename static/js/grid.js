// The grids of the records tab: fill-down, and long lists of options that are only filled in when wanted.

const columnOf = (cell) => cell.dataset.column ?? cell.name;
let lastFocused;

function fillDown(grid, column, from) {
  const cells = [...grid.querySelectorAll("input:not([type=hidden]), select")].filter(
    (cell) => columnOf(cell) === column && !cell.form.getAttribute("id")?.endsWith("-new"),
  );
  const [source, ...below] = cells.slice(Math.max(0, cells.indexOf(from)));
  for (const cell of source ? [source, ...below.filter(({ value }) => value !== source.value)] : []) {
    fillOptions({ target: cell });
    cell.value = source.value;
    cell.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

function fillOptions({ target }) {
  if (!target.dataset?.options) return;
  const { value } = target;
  const blank = [...target.options].filter((option) => !option.value);
  target.replaceChildren(...blank, document.getElementById(target.dataset.options).content.cloneNode(true));
  target.value = value;
  delete target.dataset.options;
}
document.addEventListener("focusin", fillOptions);
document.addEventListener("pointerdown", fillOptions);

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input, select")) lastFocused = target;
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.fill) fillDown(target.closest("[data-grid]"), target.dataset.fill, lastFocused);
});

document.addEventListener("keydown", (event) => {
  const grid = event.target.closest("[data-grid]");
  if (!grid || event.key !== "d" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  fillDown(grid, columnOf(event.target), event.target);
});
