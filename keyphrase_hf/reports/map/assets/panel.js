// What the panel beside the picture shows: the themes, a selection, or the results of a search.

const heading = (...children) => html("h2", { tabindex: -1 }, ...children);
const section = (title, items, show) => (items.length ? [html("h3", {}, title), show(items)] : []);
const backButton = () => html("button", { click: () => select(null) }, "← All themes");

function paperList(indices) {
  return paged(indices, (index) => {
    const { title, year, doi } = papers[index];
    const href = doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
    const link = doi && html("a", { href, target: "_blank", rel: "noopener noreferrer" }, doi);
    return [html("bdi", {}, title || "(no title)"), note(year && `${year}`, year && doi && " · ", link)];
  }, "papers", 25);
}

const newestFirst = (a, b) => (papers[b].year ?? 0) - (papers[a].year ?? 0);

function overview() {
  const leading = (theme) => {
    const named = theme.label.split(" · ");
    const others = theme.phrases.map((phrase) => phrase.label).filter((label) => !named.includes(label));
    return note([count(theme.papers.length, "document"), others.slice(0, 3).join(", ")].filter(Boolean).join(" · "));
  };
  const everywhere = phrases.filter((phrase) => !phrase.mark && phrase.papers.length >= papers.length / 2);
  return [
    themes.length && heading("Themes"),
    html("ol", { class: "themes" }, themes.map((theme) => html("li", {}, choice(theme, { class: "plain" }, leading(theme))))),
    section("Phrases with no theme", drawn.filter((phrase) => !phrase.theme), chips),
    section("In most documents, and not drawn", everywhere, chips),
    themes.length ? [] : section("Papers", papers.map((_, index) => index), paperList),
  ];
}

/** The drawn phrases that share documents with this one, each with how many, the most first. */
function neighbours(phrase) {
  const own = new Set(phrase.papers);
  const shared = (other) => (other === phrase ? 0 : other.papers.filter((index) => own.has(index)).length);
  return new Map(drawn.map((other) => [other, shared(other)]).filter((pair) => pair[1]).sort((a, b) => b[1] - a[1]));
}

function details(item) {
  const facts = [
    count(item.papers.length, "document"),
    item.meanYear && `mean year ${item.meanYear}`,
    item.rise && `rising: ${growth(item)}`,
  ];
  return [
    backButton(),
    heading(swatch(item.theme), html("bdi", {}, nameOf(item))),
    html("p", { class: "note" }, facts.filter(Boolean).join(" · ")),
    ...(data.recentFrom && item.meanYear ? [bars(item), axis()] : []),
  ];
}

function phraseView(phrase, near) {
  const forms = new Map([phrase.label, ...phrase.variants].map((form) => [plain(form), form]));
  const others = [...forms.values()].slice(1);
  return [
    details(phrase),
    others.length && html("p", { class: "note" }, `Also written: ${others.slice(0, 8).join("; ")}`,
      others.length > 8 && `; and ${number(others.length - 8)} more`),
    phrase.theme && html("p", {}, note("Theme "), choice(themes[phrase.theme - 1], { class: "plain" })),
    section("Found with", [...near.keys()], (items) => chips(items, (item) => near.get(item), 6)),
    section("Papers, newest first", [...phrase.papers].sort(newestFirst), paperList),
  ];
}

function themeView(theme) {
  const hits = new Uint16Array(papers.length);
  for (const phrase of theme.phrases) for (const index of phrase.papers) hits[index]++;
  const typicalFirst = [...theme.papers].sort((a, b) => hits[b] - hits[a] || newestFirst(a, b));
  return [
    details(theme),
    section("Phrases", theme.phrases, chips),
    section("Papers, most typical first", typicalFirst, paperList),
  ];
}

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").toLowerCase().replace(/[\s‐-―-]+/g, " ");

/** The phrases, by any variant, and the papers, by title or DOI, that have every word of a query. */
function search(query) {
  const whole = plain(query).trim();
  const words = whole.split(" ");
  const matches = (text) => words.every((word) => text.includes(word));
  const forms = (phrase) => (phrase.forms ??= [phrase.label, ...phrase.variants].map(plain));
  const fit = (phrase) => 2 * (phrase.label === query || phrase.variants.includes(query)) + forms(phrase).includes(whole);
  return {
    phrases: phrases.filter((phrase) => forms(phrase).some(matches)).sort((a, b) => fit(b) - fit(a)),
    papers: papers.flatMap((paper, index) => (matches((paper.plain ??= plain(`${paper.title} ${paper.doi ?? ""}`))) ? index : [])),
  };
}

function searchView(found) {
  return [
    backButton(),
    heading(found.phrases.length + found.papers.length ? "Search results" : "Nothing matches"),
    section(count(found.phrases.length, "phrase"), found.phrases, chips),
    section(count(found.papers.length, "title"), found.papers, paperList),
  ];
}

function leftOut() {
  const folded = (title, items, show) => items.length && html("details", {}, html("summary", {}, title), show(items));
  const merge = ([title, file, same, keptTitle, keptFile]) => [
    html("bdi", {}, title || "(no title)"),
    note(`${file ? `From ${file}. ` : ""}Same ${same} as “${keptTitle}”${keptFile ? ` from ${keptFile}` : ""}, which was kept.`),
  ];
  const general = phrases.filter((phrase) => !phrase.mark);
  return [
    folded(`${count(data.merges.length, "duplicate record")} merged`, data.merges, (items) => paged(items, merge, "papers", 25)),
    folded(`${count(general.length, "general phrase")} not drawn`, general, chips),
  ].filter(Boolean);
}
