// The charts below the map: themes, leading phrases and what is rising.

const CHART_ROWS = 12;
const row = (...cells) => html("div", { class: "row" }, cells);

function chart(id, title, about, items, detail = size) {
  const show = (item) => row(choice(item, { class: "plain" }, " ", note(detail(item))), bars(item));
  const rows = items.length && paged(items, show, "rows", 2 * CHART_ROWS);
  if (rows) rows.firstChild.after(row(html("span", {}), axis()));
  return html("section", { id }, html("h3", {}, title), about && remark(about), rows);
}

function risingChart(theme) {
  const [risingThemes, risingPhrases] = [rising(theme ? [] : themes), rising(theme?.phrases ?? drawn)];
  const counts = [[risingThemes, "theme"], [risingPhrases, "phrase"]]
    .filter(([items]) => items.length).map(([items, noun]) => count(items.length, noun));
  const title = `Rising${theme ? ` in theme ${theme.theme}` : ""}${counts.length ? `: ${counts.join(" and ")}` : ""}`;
  const about = counts.length
    ? `The share of all documents before ${data.recentFrom}, and of those since.`
    : `Nothing is clearly more common since ${data.recentFrom} than before.`;
  return chart("rising", title, about, [...risingThemes, ...risingPhrases], growth);
}

/** With a theme, the phrases are its own. */
function yearCharts(theme) {
  if (!data.recentFrom || !drawn.length) return [];
  const all = { label: "All documents", papers: allPapers };
  const leading = theme ? drawn.filter((phrase) => phrase.theme === theme.theme) : drawn;
  return [
    html("h2", {}, "By year"),
    remark("Bars count documents, and each row has its own scale. The figure is that of the highest bar",
      html("span", { class: "screen" }, "; for another, point at it, tap it or use the arrow keys"), "."),
    themes.length && chart("theme-years", "Themes", "", themes),
    chart("leading", `Leading phrases${theme ? ` of theme ${theme.theme}` : ""}`, "", leading.slice(0, CHART_ROWS)),
    risingChart(theme),
    html("section", { id: "all-years" }, html("h3", {}, all.label), bars(all), axis()),
  ].filter(Boolean);
}
