// The paper, as its printed pages or as text. Either way its words are "pieces": spans that know their place in a
// paragraph. A place is [paragraph, start, end], counted in code points as the server counts.

const viewer = document.getElementById("viewer");
const { url, checksum } = document.getElementById("review").dataset;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "100px sans-serif";

let paragraphs = [];
let pageSizes = [];
let pageWords = [];
let asPages = false;
let shown = { places: [], current: 0 };

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const letters = (number) => (paragraphs[number].letters ??= [...paragraphs[number].text]);
const textAt = ([number, start, end]) => letters(number).slice(start, end).join("");

function piece(place, tag = "span", after = "") {
  const element = create(tag, { textContent: textAt(place) + after });
  element.place = place;
  element.dataset.paragraph = place[0];
  return element;
}

function fillPage(sheet) {
  if (sheet.firstChild) return;
  const number = sheet.pageNumber;
  const [width, height] = pageSizes[number - 1];
  sheet.append(create("img", { src: `${url}pages/${number}?${checksum}`, alt: `Page ${number}` }));
  for (const [paragraph, start, end, x0, y0, x1, y1] of pageWords[number - 1]) {
    const word = piece([paragraph, start, end], "span", " ");
    const natural = (ruler.measureText(word.textContent.trimEnd()).width * (y1 - y0)) / 100;
    Object.assign(word.style, {
      left: `${(100 * x0) / width}%`,
      top: `${(100 * y0) / height}%`,
      fontSize: `${(100 * (y1 - y0)) / width}cqw`,
      transform: `scaleX(${(x1 - x0) / natural || 1})`,
    });
    sheet.append(word);
  }
}

const nearby = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) if (entry.isIntersecting) fillPage(entry.target);
    paint();
  },
  { root: viewer, rootMargin: "100% 0px" },
);

function pages() {
  return pageSizes.map(([width, height], index) => {
    const sheet = create("div", { className: "sheet", pageNumber: index + 1 });
    sheet.style.aspectRatio = `${width} / ${height}`;
    nearby.observe(sheet);
    return sheet;
  });
}

function prose() {
  const article = create("article", { className: "prose" });
  paragraphs.forEach(({ section, heading, italics }, number) => {
    const element = article.appendChild(create("p", { className: heading ? "title" : section }));
    let from = 0;
    for (const [start, end] of italics) {
      if (start >= from) element.append(piece([number, from, start]), piece([number, start, (from = end)], "i"));
    }
    element.append(piece([number, from, letters(number).length]));
  });
  return [article];
}

function ranges([number, start, end]) {
  const pieces = [...viewer.querySelectorAll(`[data-paragraph="${number}"]`)];
  return pieces
    .filter(({ place, firstChild }) => firstChild && place[1] < end && place[2] > start)
    .map(({ place, firstChild }) => {
      const range = new Range();
      range.setStart(firstChild, textAt([number, place[1], Math.max(start, place[1])]).length);
      range.setEnd(firstChild, end > place[2] ? firstChild.length : textAt([number, place[1], end]).length);
      return range;
    });
}

function paint() {
  const { places, current } = shown;
  const others = places.slice(Math.max(0, current - 100), current + 100).filter((place) => place !== places[current]);
  CSS.highlights?.set("mentions", new Highlight(...others.flatMap(ranges)));
  CSS.highlights?.set("current", new Highlight(...(places.length ? ranges(places[current]) : [])));
}

export async function show(places, current = 0, scroll = true) {
  shown = { places, current };
  if (!(await ready) || shown.places !== places) return;
  const place = places[current];
  const page = asPages && place && paragraphs[place[0]].words.find((word) => word[1] > place[1])?.[2];
  if (page) fillPage(viewer.children[page - 1]);
  paint();
  const box = scroll && place && ranges(place)[0]?.getBoundingClientRect();
  if (!box) return;
  const frame = viewer.getBoundingClientRect();
  if (box.top < frame.top + 30 || box.bottom > frame.bottom - 60) viewer.scrollTop += box.top - frame.top - frame.height / 3;
  if (box.left < frame.left || box.right > frame.right) viewer.scrollLeft += box.left - frame.left - frame.width / 3;
}

export function step(by) {
  const { places, current } = shown;
  const next = (current + by + places.length) % places.length || 0;
  show(places, next);
  return [next, places.length];
}

export async function find(words) {
  if (!(await ready) || !words.trim()) return [];
  const pattern = new RegExp(words.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
  return paragraphs.flatMap(({ text }, number) =>
    [...text.matchAll(pattern)].map(({ index, 0: match }) => {
      const start = [...text.slice(0, index)].length;
      return [number, start, start + [...match].length];
    }),
  );
}

/** The place and text of what is selected, if that lies within one paragraph. */
export function selection() {
  const selected = getSelection();
  if (!viewer || selected.isCollapsed || !viewer.contains(selected.anchorNode)) return null;
  const range = selected.getRangeAt(0);
  const touched = [...viewer.querySelectorAll("[data-paragraph]")].filter((element) => range.intersectsNode(element));
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || first.place[0] !== last.place[0]) return null;
  const offset = ({ place, firstChild }, node, within, otherwise) =>
    node === firstChild ? Math.min(place[2], place[1] + [...node.data.slice(0, within)].length) : place[otherwise];
  const start = offset(first, range.startContainer, range.startOffset, 1);
  const place = [first.place[0], start, offset(last, range.endContainer, range.endOffset, 2)];
  return textAt(place).trim() ? { place, text: textAt(place).trim() } : null;
}

export const hasPages = () => pageSizes.length > 0;

function draw(pagesWanted) {
  asPages = pagesWanted;
  nearby.disconnect();
  viewer.replaceChildren(...(asPages ? pages() : prose()));
  document.getElementById("switch-view").textContent = asPages ? "Text" : "Pages";
}

async function open() {
  const response = await fetch(`${url}text?${checksum}`).catch(() => {});
  if (!response?.ok) return void (viewer.textContent = "The paper's text could not be loaded. Reload the page.");
  ({ paragraphs, page_sizes: pageSizes } = await response.json());
  pageWords = pageSizes.map(() => []);
  paragraphs.forEach(({ words }, number) => {
    for (const [start, end, page, ...box] of words) pageWords[page - 1].push([number, start, end, ...box]);
  });
  document.getElementById("switch-view").hidden = !hasPages();
  draw(hasPages());
  return true;
}

export const ready = viewer ? open() : Promise.resolve(false);

let zoom = 1;
document.addEventListener("click", ({ target }) => {
  if (target.dataset.zoom) viewer.style.setProperty("--zoom", (zoom = Math.min(3, Math.max(0.6, zoom + 0.2 * target.dataset.zoom))));
  else if (target.id === "switch-view") draw(!asPages);
  else return;
  show(shown.places, shown.current);
});
