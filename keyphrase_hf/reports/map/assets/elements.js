// The page's data, and the small elements that its parts share. Text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const papers = data.papers.map(([title, year, doi]) => ({ title, year, doi }));
const { phrases, themes } = data;
const drawn = phrases.filter((phrase) => phrase.mark);
phrases.forEach((phrase, index) => (phrase.index = index));
for (const theme of themes) {
  theme.theme = theme.number;
  theme.phrases = theme.phrases.map((index) => phrases[index]);
}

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
  element.append(...children.flat().filter(Boolean));
  return set(element, attributes);
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const note = (...children) => html("span", { class: "note" }, ...children);
const nameOf = (item) => (item.number ? `${item.number}. ${item.label}` : item.label);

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
    const added = items.slice(start, start + (start ? 4 * step : step));
    list.append(...added.map((item) => html("li", { tabindex: -1 }, show(item))));
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return list.children[start];
  }
  grow();
  return html("div", {}, list, more);
}

function chips(items, size = (item) => item.papers.length, step = 12) {
  return paged(items, (item) => choice(item, {}, " ", note(number(size(item)))), "chips", step);
}
