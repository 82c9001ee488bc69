// Finds phrases by any of their forms, and papers by title or DOI.

const foldedTitles = once(() => papers.map((paper) => fold(paper.title)));
const foldedPhrases = once(() => everyPhrase().map(({ label, terms }) => [...new Set([label, ...terms])].map(fold).join("|")));

function search(query) {
  const doi = doiIn(query);
  if (doi) return { phrases: [], papers: papersWithDoi(doi) };
  const [matches, whole, texts] = [matcher(query), fold(query), foldedPhrases()];
  const fit = (phrase, index) => 2 * phrase.terms.includes(query.trim()) + texts[index].split("|").includes(whole);
  const found = everyPhrase().flatMap((phrase, index) => (matches(texts[index]) ? [[phrase, fit(phrase, index)]] : []));
  const titles = foldedTitles();
  const part = /^(?=.*\d)\S{6,}$/.test(query) && query.toLowerCase(); // of a DOI, perhaps
  return {
    phrases: found.sort((a, b) => b[1] - a[1]).map(([phrase]) => phrase),
    papers: allPapers.filter((index) => matches(titles[index]) || (part && doiOf(index).includes(part))).sort(newestFirst),
  };
}

const doiOf = (index) => papers[index].doi?.toLowerCase() ?? "";

/** Bare, after "doi:", in a citation, or in a link, where it may be percent-encoded. */
function doiIn(query) {
  const decoded = query.replace(/%([2-7][0-9a-f])/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
  return decoded.toLowerCase().match(/\b10\.\d{4,9}(?:\.\d+)*\/\S*/)?.[0];
}

/** The paper with the longest DOI that was typed, before a link's "/full" or a full stop; else those that go on from it. */
function papersWithDoi(typed) {
  const isTyped = (doi) => doi && typed.startsWith(doi) && !/^(?:[a-z\d]|[.-]\d)/.test(typed.slice(doi.length));
  const whole = allPapers.filter((index) => isTyped(doiOf(index)));
  const longest = whole.reduce((most, index) => Math.max(most, doiOf(index).length), 0);
  return longest
    ? whole.filter((index) => doiOf(index).length === longest)
    : allPapers.filter((index) => doiOf(index).startsWith(typed));
}
