// The collection as a whole: its themes, and what the map leaves out.

const themeless = { label: "In no theme", papers: data.themeless };

function themeList() {
  const others = (theme) => theme.phrases.map((phrase) => phrase.label).filter((label) => !theme.label.includes(label));
  const item = (theme) => html("li", {}, choice(theme, { class: "plain" }, note(size(theme)),
    theme.phrases && html("span", { class: "note others" }, others(theme).slice(0, 4).join(", "))));
  return html("ol", { class: "themes" }, themes.map(item), themeless.papers.length && item(themeless));
}

function overview() {
  const phrased = new Set(drawn.filter((phrase) => phrase.theme).flatMap((phrase) => phrase.papers));
  const joined = papers.length - themeless.papers.length - phrased.size;
  const everywhere = general.filter((phrase) => phrase.papers.length >= papers.length / 2);
  return [
    themes.length && [
      heading("Themes"),
      themeList(),
      remark("Each document counts once, in its main theme.",
        joined > 0 && ` ${number(joined)} with none of the themes’ phrases joined the nearest by wording.`),
    ],
    section("Phrases with no theme", drawn.filter((phrase) => !phrase.theme), chips),
    section("In most documents, and not drawn", everywhere, chips),
    !themes.length && section("Papers", allPapers, paperList),
  ];
}

function pairList(pairs, [first, second]) {
  const record = (role, title, facts) => html("p", {}, role, html("bdi", {}, title || "(no title)"), note(facts));
  return paged(pairs, ([same, differs, title, facts, keptTitle, keptFacts]) => [
    record(first, title, facts),
    record(second, keptTitle, keptFacts),
    remark(`Alike: ${same}.`, differs && ` Different: ${differs}.`),
  ], "papers", 25);
}

function likelyNote() {
  const open = () => Object.assign(byId("left-out").firstChild, { open: true }).scrollIntoView();
  return html("li", {}, `${count(data.likely.length, "pair")} of records may be duplicates, and stayed apart. `,
    html("button", { class: "plain screen", click: open }, "List them"));
}

function leftOut() {
  const { merged, likely } = data;
  return [
    likely.length && folded(`${count(likely.length, "pair")} that may be duplicates`, pairList(likely, ["", ""])),
    merged.length && folded(`${count(merged.length, "duplicate record")} merged`, pairList(merged, ["Merged: ", "Kept: "])),
    general.length && folded(`${count(general.length, "general phrase")} not drawn`, chips(general)),
  ];
}
