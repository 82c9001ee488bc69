// The next search: the phrases and themes that the user has picked, and a string to copy.

const nextSearch = { items: new Set(), operator: "OR", database: "PubMed" };
const unticked = new Set(); // phrases that the user has taken out of their theme's string
const phrasesOf = (item) => item.phrases?.filter((phrase) => !unticked.has(phrase)) ?? [item];

function stringBox(items, operator, ticks = []) {
  const box = html("textarea", { id: "string", rows: 5, spellcheck: false, "aria-label": "Search string" });
  const outcome = html("span", { class: "note", role: "status" });
  function write() {
    box.value = booleanString(items.map(phrasesOf), operator, nextSearch.database);
    outcome.textContent = "";
  }
  async function copy() {
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      outcome.textContent = "Copied.";
    } catch { // a browser allows it only to some pages
      outcome.textContent = "It is selected: copy it with Ctrl+C or ⌘C.";
    }
  }
  function toggle(phrase) {
    if (!unticked.delete(phrase)) unticked.add(phrase);
    write();
  }
  write();
  const names = Object.fromEntries(Object.keys(DATABASES).map((name) => [name, name]));
  return html("div", { class: "string screen" },
    options("Database", nextSearch, "database", names, write), box,
    html("p", {}, html("button", { id: "copy", click: copy }, "Copy"), " ", outcome),
    ticks.length && html("p", { class: "ticks", role: "group", "aria-label": "Phrases in the string" },
      ticks.map((phrase) => tick(phrase.label, !unticked.has(phrase), { type: "checkbox", change: () => toggle(phrase) }))));
}

function pick(item, isPicked) {
  nextSearch.items[isPicked ? "add" : "delete"](item);
  byId("my-search").hidden = !nextSearch.items.size;
  byId("my-search").textContent = `My search (${nextSearch.items.size})`;
}

function pickButton(item) {
  const label = () => (nextSearch.items.has(item) ? "Remove from my search" : "Add to my search");
  function toggle(event) {
    pick(item, !nextSearch.items.has(item));
    event.target.textContent = label();
  }
  return html("button", { id: "pick", click: toggle }, label());
}

/** The papers with a phrase of any picked item, or of each. */
function pickedPapers() {
  const sets = Array.from(nextSearch.items, (item) => new Set(phrasesOf(item).flatMap((phrase) => phrase.papers)));
  return allPapers.filter((index) => sets[nextSearch.operator === "OR" ? "some" : "every"]((set) => set.has(index)));
}

function nextSearchView() {
  const items = [...nextSearch.items];
  const result = html("div", {});
  function update() {
    const found = pickedPapers().sort(newestFirst);
    fill(result, {}, [
      stringBox(items, nextSearch.operator),
      html("h3", {}, `${count(found.length, "paper")} here with such keyphrases`),
      paperList(found),
    ]);
  }
  function remove(item) {
    pick(item, false);
    select(nextSearch.items.size ? nextSearch : null);
  }
  update();
  return [
    head(heading("My search")),
    html("ul", { class: "picked" }, items.map((item) => html("li", {}, choice(item, { class: "plain" }),
      html("button", { class: "screen", "aria-label": `Remove ${nameOf(item)}`, click: () => remove(item) }, "×")))),
    items.length > 1 && options("Join by", nextSearch, "operator", { OR: "Any (OR)", AND: "All (AND)" }, update),
    result,
  ];
}
