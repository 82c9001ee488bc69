// What Python found. A phrase and a theme both have a `label`, a `theme` and the numbers of their `papers`.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const strayYears = new Set(data.strayYears);
const papers = data.papers.map(([title, year, doi]) => ({ title, year, doi, isDated: year && !strayYears.has(year) }));
const allPapers = papers.map((_, index) => index);

const { phrases, themes } = data;
const drawn = phrases.filter((phrase) => phrase.mark);
const general = phrases.filter((phrase) => !phrase.mark);
drawn.forEach((phrase, index) => (phrase.index = index));
for (const theme of themes) theme.phrases = theme.phrases.map((index) => drawn[index]);

const nameOf = (item) => (item.phrases ? `${item.theme}. ${item.label}` : item.label);

function once(make) {
  let value;
  return () => (value ??= make());
}

/** With the rare ones, which are most of them and are read only when they are wanted. */
const everyPhrase = once(() => phrases.concat(
  JSON.parse(byId("rare").textContent).map(([label, papers, terms = [label]]) => ({ label, papers, terms })),
));

/** The drawn phrases that share papers with this one, each with how many, the most first. */
function neighbours(phrase) {
  const own = new Set(phrase.papers);
  const shared = (other) => (other === phrase ? 0 : other.papers.filter((index) => own.has(index)).length);
  return new Map(drawn.map((other) => [other, shared(other)]).filter((pair) => pair[1]).sort((a, b) => b[1] - a[1]));
}

const rising = (items) => items.filter((item) => item.rise).sort((a, b) => b.rise[0] - a.rise[0]);

function newestFirst(a, b) {
  const year = (index) => (papers[index].isDated ? papers[index].year : 0);
  return year(b) - year(a);
}
