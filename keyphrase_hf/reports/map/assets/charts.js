// Documents by year, as rows of bars on one axis, and what is rising.

const MAX_BARS = 30;
const knownYears = [...new Set(papers.map((paper) => paper.year).filter(Boolean))].sort((a, b) => a - b);
const lastYear = knownYears.at(-1);
// A bar spans several years only if the bulk of the papers needs it; a few old ones share the first.
const dated = papers.map((paper) => paper.year).filter(Boolean).sort((a, b) => a - b);
const yearsInBar = Math.ceil((lastYear - dated[Math.floor(dated.length / 20)] + 1) / MAX_BARS);
const barCount = Math.min(MAX_BARS, Math.floor((lastYear - knownYears[0]) / yearsInBar) + 1);

function barName(bar) {
  const end = lastYear - (barCount - 1 - bar) * yearsInBar;
  if (bar === 0 && knownYears[0] < end) return `to ${end}`;
  return yearsInBar > 1 ? `${end - yearsInBar + 1}–${end}` : `${end}`;
}

function bars(item) {
  const counts = Array(barCount).fill(0);
  for (const { year } of item.papers.map((index) => papers[index])) {
    if (year) counts[Math.max(0, barCount - 1 - Math.floor((lastYear - year) / yearsInBar))]++;
  }
  const most = Math.max(1, ...counts);
  const facts = counts.map((value, bar) => `${barName(bar)}: ${count(value, "document")}`);
  return html("div", { class: "bars", role: "img", "aria-label": facts.filter((_, bar) => counts[bar]).join(", ") },
    counts.map((value, bar) => html("span", {
      title: facts[bar],
      style: `height: ${value && Math.max(4, (100 * value) / most)}%; background: ${colourOf(item.theme)}`,
    })));
}

function axis() {
  const named = new Set([0, Math.floor((barCount - 1) / 2), barCount - 1]);
  const isFew = barCount <= 5 && yearsInBar === 1;
  return html("div", { class: "axis", "aria-hidden": true }, Array.from({ length: barCount }, (_, bar) =>
    html("span", { class: isFew ? "centred" : "" }, (isFew || named.has(bar)) && barName(bar))));
}

function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

const growth = ({ rise: [, earlier, recent] }) => `${percent(earlier)} → ${percent(recent)}`;

function chart(heading, about, items, detail = (item) => number(item.papers.length)) {
  const row = (...cells) => html("div", { class: "row" }, cells);
  return html("section", {},
    html("h3", {}, heading),
    about && html("p", { class: "note" }, about),
    items.map((item) => row(choice(item, { class: "plain" }, " ", note(detail(item))), bars(item))),
    items.length && row(html("span", {}), axis()));
}

function trendCharts() {
  if (!data.recentFrom || !drawn.length) return [];
  const rising = (items) => items.filter((item) => item.rise).sort((a, b) => b.rise[0] - a.rise[0]);
  const risers = [...rising(themes).slice(0, 3), ...rising(drawn).slice(0, 12)];
  const about = risers.length
    ? `The share of the documents before ${data.recentFrom}, and of those since.`
    : `Nothing is clearly more common since ${data.recentFrom} than before.`;
  const all = { papers: papers.map((_, index) => index) };
  return [
    html("h2", {}, "By year"),
    html("p", { class: "note" }, "Bars count documents. Each row has its own scale."),
    themes.length && chart("Themes", "", themes),
    chart("Leading phrases", "", drawn.slice(0, 12)),
    chart("Rising", about, risers, growth),
    html("section", {}, html("h3", {}, "All documents"), bars(all), axis()),
  ].filter(Boolean);
}
