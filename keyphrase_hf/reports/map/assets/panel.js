// What the panel beside the picture shows of a selection or a search.

const FIRST = { class: "first" }; // on a phone these sections come first, to be seen with the map
const head = (...children) =>
  html("div", FIRST, html("button", { class: "back screen", click: () => select(null) }, "← All themes"), ...children);

function details(item, ...after) {
  const facts = [
    count(item.papers.length, "document"),
    item.visitors?.length && `${number(item.visitors.length)} more have one of its phrases`,
    item.meanYear && `mean year ${item.meanYear}`,
    item.rise && `rising: ${growth(item)}`,
  ];
  const isDated = data.recentFrom && item.papers.some((index) => papers[index].isDated);
  return [
    head(heading(swatch(item.theme), html("bdi", {}, nameOf(item))), remark(facts.filter(Boolean).join(" · "))),
    isDated && html("div", {}, bars(item), axis()),
    after,
    item !== themeless && html("div", { class: "next screen" },
      folded("Search string", stringBox([item], "OR", item.phrases)), pickButton(item)),
  ];
}

function phraseView(phrase, near) {
  const forms = [phrase.label, ...phrase.terms];
  const others = forms.filter((form, index) => index && forms.findIndex((other) => fold(other) === fold(form)) === index);
  return [
    details(phrase,
      others.length && remark(`Also written: ${others.slice(0, 8).join("; ")}`, others.length > 8 && `; and ${number(others.length - 8)} more`),
      phrase.theme && html("p", {}, note("Theme "), choice(themes[phrase.theme - 1], { class: "plain" })),
      !phrase.mark && remark(general.includes(phrase) ? "It is too general to be drawn." : "It is in too few documents to be drawn.")),
    section("Found with", [...near.keys()], (items) => chips(items, (item) => number(near.get(item)), 6)),
    section("Papers, newest first", [...phrase.papers].sort(newestFirst), paperList, FIRST),
  ];
}

function themeView(theme) {
  const hits = new Uint16Array(papers.length);
  for (const phrase of theme.phrases) for (const index of phrase.papers) hits[index]++;
  const typicalFirst = (indices) => [...indices].sort((a, b) => hits[b] - hits[a] || newestFirst(a, b));
  const [phrased, joined] = [true, false].map((has) => typicalFirst(theme.papers.filter((index) => hits[index] > 0 === has)));
  const apart = (indices, why) => indices.length && folded(`${count(indices.length, "paper")} ${why}`, paperList(indices));
  return [
    details(theme),
    section(count(theme.phrases.length, "phrase"), theme.phrases, chips),
    section("Rising", rising(theme.phrases), (items) => chips(items, growth)),
    section(`${count(phrased.length, "paper")}, most typical first`, phrased, paperList, FIRST),
    apart(joined, "that joined it by wording"),
    apart(typicalFirst(theme.visitors), "of other themes with one of its phrases"),
  ];
}

function themelessView() {
  return [details(themeless), section("Papers that share no word with a theme", themeless.papers, paperList)];
}

function searchView(found) {
  return [
    head(heading(found.phrases.length + found.papers.length ? "Search results" : "Nothing matches")),
    section(count(found.phrases.length, "phrase"), found.phrases, chips),
    section(`${count(found.papers.length, "paper")}, by title or DOI`, found.papers, paperList),
  ];
}
