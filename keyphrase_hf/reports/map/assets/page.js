// Joins the picture, the panel and the controls.

const MAX_TIES = 40;
const [panel, searchBox] = [byId("panel"), byId("search")];
const network = drawn.length ? new Network(byId("network")) : null;

function show(view, announcement, isSearch = false) {
  panel.replaceChildren(...view.flat().filter(Boolean));
  panel.scrollTop = 0;
  byId("explorer").classList.toggle("searching", isSearch);
  byId("status").textContent = announcement;
}

/** Selects a phrase, a theme or, with null, nothing. */
function select(item, { focus = true } = {}) {
  searchBox.value = "";
  const announcement = item ? `${nameOf(item)}: ${count(item.papers.length, "document")}` : "";
  if (!item) {
    show(overview(), announcement);
    network?.highlight(null);
  } else if (item.number) {
    show(themeView(item), announcement);
    network.highlight(item.phrases);
  } else {
    const near = neighbours(item);
    const ties = [...near].slice(0, MAX_TIES).map(([other, shared]) => [item, other, shared]);
    show(phraseView(item, near), announcement);
    if (item.mark) network.highlight([item, ...ties.map((tie) => tie[1])], item, ties);
    else network?.highlight(null);
  }
  if (focus) panel.querySelector("h2")?.focus(); // the button that was pressed may be gone
}

set(searchBox, {
  input: () => {
    if (!searchBox.value) return select(null, { focus: false });
    const found = search(searchBox.value);
    show(searchView(found), `${count(found.phrases.length, "phrase")}, ${count(found.papers.length, "title")}`, true);
    network?.highlight(found.phrases);
  },
  keydown: (event) => {
    const first = event.key === "Enter" && !event.isComposing && searchBox.value && search(searchBox.value).phrases[0];
    if (first) select(first);
  },
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") select(null, { focus: panel.contains(event.target) });
});

if (network) {
  set(byId("zoom-in"), { click: () => network.zoom(1.5) });
  set(byId("zoom-out"), { click: () => network.zoom(1 / 1.5) });
  set(byId("zoom-fit"), { click: () => network.fit() });
  set(byId("save"), {
    click: () => html("a", { href: URL.createObjectURL(network.toFile()), download: "map.svg" }).click(),
  });
} else {
  byId("figure").hidden = true;
  byId("explorer").classList.add("empty");
}
show(overview(), "");
byId("trends").append(...trendCharts());
byId("left-out").append(...leftOut());
