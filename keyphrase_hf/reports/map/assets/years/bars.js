// Documents by year, as a row of bars. All rows share one axis.

const MAX_BARS = 30;
const years = papers.filter((paper) => paper.isDated).map((paper) => paper.year).sort((a, b) => a - b);
const lastYear = years.at(-1);
// A bar spans several years only if the bulk of the papers needs it; the few oldest share the first.
const spanFrom = (share) => lastYear - years[Math.floor(years.length * share)];
const yearsInBar = Math.ceil((spanFrom(0.05) + 1) / MAX_BARS);
const barCount = clamp(Math.floor(spanFrom(0.01) / yearsInBar) + 1, 2, MAX_BARS);

function barName(bar) {
  const end = lastYear - (barCount - 1 - bar) * yearsInBar;
  if (bar === 0 && years[0] <= end - yearsInBar) return `to ${end}`;
  return yearsInBar > 1 ? `${end - yearsInBar + 1}–${end}` : `${end}`;
}

/** With one bar's value beside it: the highest, until a mouse, a finger or the arrow keys choose another. */
function bars(item) {
  const counts = Array(barCount).fill(0);
  for (const { year, isDated } of item.papers.map((index) => papers[index])) {
    if (isDated) counts[Math.max(0, barCount - 1 - Math.floor((lastYear - year) / yearsInBar))]++;
  }
  const most = Math.max(...counts);
  const shape = (value, bar) => (value ? `M${bar + 0.06} 100h.88v${-Math.max(4, (100 * value) / most)}h-.88z` : "");
  const cursor = svg("rect", { width: 1, height: 100, fill: "#1d232922" });
  const chart = svg("svg", { viewBox: `0 0 ${barCount} 100`, preserveAspectRatio: "none" },
    cursor, svg("path", { d: counts.map(shape).join(""), fill: colourOf(item.theme) }));
  const readout = html("span", { class: "readout" });
  const row = html("div", {
    class: "bars", role: "slider", tabindex: 0, "aria-label": `${item.label}, by year`,
    "aria-valuemin": 0, "aria-valuemax": barCount - 1,
  }, chart, readout);

  let current;
  function read(bar) {
    current = clamp(bar, 0, barCount - 1);
    set(cursor, { x: current });
    set(row, { "aria-valuenow": current, "aria-valuetext": `${barName(current)}: ${count(counts[current], "document")}` });
    readout.replaceChildren(html("b", {}, number(counts[current])), " ", barName(current));
  }
  function point(event) {
    const { left, width } = chart.getBoundingClientRect();
    read(Math.floor(((event.clientX - left) / width) * barCount));
  }
  function press(event) {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -barCount, End: barCount }[event.key];
    if (!step || event.altKey || event.metaKey) return; // Alt and the left arrow are Back
    event.preventDefault();
    read(current + step);
  }
  const readHighest = () => read(counts.lastIndexOf(most));
  readHighest();
  set(chart, { pointerdown: point, pointermove: point, pointerleave: (event) => event.pointerType === "mouse" && readHighest() });
  return set(row, { keydown: press, blur: readHighest });
}

function axis() {
  const named = new Set([0, Math.floor((barCount - 1) / 2), barCount - 1]);
  const isFew = barCount <= 5 && yearsInBar === 1;
  return html("div", { class: "axis", "aria-hidden": true }, Array.from({ length: barCount }, (_, bar) =>
    html("span", { class: isFew ? "centred" : "" }, (isFew || named.has(bar)) && barName(bar))));
}
