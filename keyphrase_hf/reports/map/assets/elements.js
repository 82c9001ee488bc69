// The small elements that the page's parts share. Text only ever becomes text nodes.

// Two palettes made for colour-blind readers: Okabe and Ito's for circles, Paul Tol's for squares.
const CIRCLES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const SQUARES = ["#332288", "#999933", "#882255", "#44aa99", "#ddcc77", "#222222"];
const colourOf = (theme) => [...CIRCLES, ...SQUARES][theme - 1] ?? "#9aa1a8";

function outline(theme, r) {
  if (theme > CIRCLES.length) {
    const side = 1.76 * r;
    return `M${-side / 2} ${-side / 2}h${side}v${side}h${-side}z`;
  }
  return `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  return element;
}

function fill(element, attributes, children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return set(element, attributes);
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
const growth = ({ rise: [, earlier, recent] }) => `${percent(earlier)} → ${percent(recent)}`;
const size = (item) => number(item.papers.length);
const remark = (...children) => html("p", { class: "note" }, ...children);
const note = (...children) => html("span", { class: "note" }, ...children);

function swatch(theme) {
  const shape = svg("path", { d: outline(theme, 6), fill: colourOf(theme) });
  return svg("svg", { class: "swatch", viewBox: "-7 -7 14 14", "aria-hidden": true }, shape);
}

/** A button that selects a phrase or a theme. */
function choice(item, attributes, ...after) {
  const label = html("bdi", {}, nameOf(item));
  return html("button", { ...attributes, click: () => select(item) }, swatch(item.theme), label, ...after);
}

/** A list that grows on request, so that thousands of items cost nothing until they are wanted. */
function paged(items, show, className, step) {
  const list = html("ul", { class: className });
  const more = html("button", { class: "more", click: () => grow().focus() });
  function grow() {
    const start = list.children.length;
    const added = items.slice(start, start + (start ? 100 : step));
    list.append(...added.map((item) => html("li", { tabindex: -1 }, show(item))));
    more.replaceChildren(html("span", { class: "screen" }, "Show more: "),
      `${number(list.children.length)} of ${number(items.length)} shown`);
    more.hidden = list.children.length === items.length;
    return list.children[start];
  }
  grow();
  return html("div", {}, list, more);
}

function chips(items, detail = size, step = 12) {
  return paged(items, (item) => choice(item, {}, " ", note(detail(item))), "chips", step);
}

const phone = matchMedia("(max-width: 52rem), (max-height: 30rem)"); // as in page.css

function paperList(indices) {
  return paged(indices, (index) => {
    const { title, year, doi } = papers[index];
    const href = doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
    const link = doi && html("a", { href, target: "_blank", rel: "noopener noreferrer" }, doi);
    return [html("bdi", {}, title || "(no title)"), note(year && `${year}`, year && doi && " · ", link)];
  }, "papers", phone.matches ? 5 : 25);
}

const heading = (...children) => html("h2", { tabindex: -1 }, ...children);

/** Nothing if there are no items. */
function section(title, items, show, attributes = {}) {
  return items.length && html("section", attributes, html("h3", {}, title), show(items));
}

const folded = (title, ...children) => html("details", {}, html("summary", {}, title), ...children);

const tick = (label, checked, attributes) =>
  html("label", {}, Object.assign(html("input", attributes), { checked }), html("bdi", {}, label));

/** Radio buttons. `state[name]` holds the value of the checked one. */
function options(legend, state, name, labels, changed) {
  return html("div", { class: "options", role: "radiogroup", "aria-label": legend },
    Object.entries(labels).map(([value, label]) =>
      tick(label, state[name] === value, { type: "radio", name, value, change: () => ((state[name] = value), changed()) })));
}
