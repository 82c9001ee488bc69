// Joins the picture, the panel and the controls.

const MAX_TIES = 40;
const [explorer, panel, searchBox] = [byId("explorer"), byId("panel"), byId("search")];
if (!drawn.length) explorer.classList.add("empty");
if (data.likely.length) byId("notes").append(likelyNote());
const fillWindow = () => explorer.style.setProperty("--top", `${explorer.offsetTop}px`);
fillWindow();
addEventListener("resize", fillWindow);
const network = drawn.length ? new Network(byId("network")) : null;
let chartedTheme;

/** Highlights `item` in the picture, and returns its view for the panel. */
function present(item) {
  const highlight = (...what) => network?.highlight(...what);
  if (!item || item === themeless) {
    highlight([]);
    return item ? themelessView() : overview();
  }
  if (item === nextSearch) {
    highlight([...item.items].flatMap(phrasesOf), { frame: true });
    return nextSearchView();
  }
  if (item.query) {
    const found = search(item.query);
    highlight(found.phrases);
    return searchView(found);
  }
  if (item.phrases) {
    highlight(item.phrases, { frame: true });
    return themeView(item);
  }
  const near = neighbours(item);
  const closest = [...near.keys()].slice(0, MAX_TIES);
  if (item.mark) highlight([item, ...closest], { chosen: item, ties: closest.map((other) => [item, other, near.get(other)]) });
  else highlight(closest);
  return phraseView(item, near);
}

/** Shows a phrase, a theme, a search's `{query}`, the next search, the themeless or, with null, the overview. */
function show(item) {
  if (searchBox.value !== (item?.query ?? "")) searchBox.value = item?.query ?? "";
  explorer.dataset.shows = !item ? "overview" : item.query ? "search" : "selection";
  fill(panel, {}, present(item)).scrollTop = 0;
  const theme = item?.phrases ? item : null;
  if (theme !== chartedTheme) fill(byId("trends"), {}, yearCharts((chartedTheme = theme)));
  const said = item ? panel.querySelectorAll(item.query ? "h2, h3" : "h2, h2 + p") : [];
  byId("status").textContent = Array.from(said, (element) => element.textContent).join(". ");
}

function select(item, { focus = true } = {}) {
  remember(item);
  show(item);
  if (focus) panel.querySelector("h2")?.focus({ preventScroll: true }); // the button that was pressed may be gone
  // On a phone the papers are below the picture, and both fit only from its top.
  const isOutOfSight = phone.matches ? item && !item.query : panel.getBoundingClientRect().top < 0;
  if (isOutOfSight) explorer.scrollIntoView();
}

set(searchBox, {
  input: () => select(searchBox.value ? { query: searchBox.value } : null, { focus: false }),
  keydown: (event) => {
    const first = event.key === "Enter" && !event.isComposing && search(searchBox.value).phrases[0];
    if (first) select(first);
  },
});
set(byId("my-search"), { click: () => select(nextSearch) });
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) select(null, { focus: panel.contains(event.target) });
});
addEventListener("popstate", () => show(itemAt(location.hash)));

if (network) {
  followPointers(network);
  followKeys(network);
  set(byId("zoom-in"), { click: () => network.view.zoomBy(1.5) });
  set(byId("zoom-out"), { click: () => network.view.zoomBy(1 / 1.5) });
  set(byId("zoom-fit"), { click: () => network.view.fit() });
  set(byId("save"), {
    click: () => html("a", { href: URL.createObjectURL(pictureFile(network)), download: "map.svg" }).click(),
  });
  addEventListener("beforeprint", () => {
    network.beforePrint();
    fill(byId("legend"), {}, [themes.length && explorer.dataset.shows !== "overview" && themeList()]);
  });
  addEventListener("afterprint", () => {
    network.afterPrint();
    byId("legend").replaceChildren();
  });
}
show(itemAt(location.hash));
fill(byId("left-out"), {}, leftOut());
