// Phrases as a Boolean string for a database.

// A term keeps only its words, the hyphens, apostrophes and points inside them, and the signs of C++ and C#.
// So no quotation mark, bracket or wildcard in a phrase can reach the query.
const LETTERS = String.raw`[\p{L}\p{M}\p{N}]+`;
const QUERY_WORD = new RegExp(String.raw`\b[A-Za-z](?:\+\+|#)(?!\S)|${LETTERS}(?:[-'.]${LETTERS})*`, "gu");

function queryTerm(text) {
  const plain = text.replace(/[™®\xad]/g, "").normalize("NFKC")
    .replace(/[’‘ʼ]/g, "'").replace(/[‐-–−]/g, "-").replace(/[\u02b9-\u02ff]/g, " "); // letters that look like quotation marks
  return (plain.match(QUERY_WORD) ?? []).join(" ").replace(/\b(?:AND|OR|NOT)\b/g, (word) => word.toLowerCase());
}

// The databases ignore case, so these acronyms would find nearly every paper.
const SMALL_WORD = /^(?:a[mnst]|b[ey]|[dgnst]o|he|i[fnst]|m[ey]|o[fnr]|u[ps]|we|all|and|are|but|can|for|has|its|may|not|one|the|was|who)$/i;
const isAcronym = (text) => /^\S{2,12}$/.test(text) && /[A-Z].*[A-Z]/.test(text) && !/^[IVX]+$/.test(text);

/** "WHO (Organisation mondiale de la santé)" is two terms, though the letters do not match. */
function sides(form) {
  const [, ...both] = form.match(/^([^()]+) \(([^()]+)\)$/) ?? [];
  return both.some(isAcronym) && both.some((side) => side.includes(" ")) ? both : [form];
}

function termsOf(phrase) {
  const terms = phrase.terms.flatMap(sides).map(queryTerm);
  const telling = terms.filter((term) => !SMALL_WORD.test(term));
  return telling.length ? telling : terms;
}

/** Each once: the databases ignore case, and take a hyphen for a space. */
function queryTerms(phrases) {
  const terms = new Map();
  for (const term of phrases.flatMap(termsOf)) {
    const key = term.toLowerCase().replaceAll("-", " ");
    if (key && !terms.has(key)) terms.set(key, term);
  }
  return [...terms.values()];
}

// Each searches titles, abstracts and keywords.
const DATABASES = {
  PubMed: { term: (term) => `"${term}"[tiab]`, whole: (query) => query },
  Scopus: { // it ignores signs between quotation marks, but not between braces
    term: (term) => (/[+#]/.test(term) ? `{${term}}` : `"${term}"`),
    whole: (query) => `TITLE-ABS-KEY(${query})`,
  },
};

/** The forms of the phrases in each list are joined by OR, and the lists by `operator`. */
function booleanString(lists, operator, database) {
  const { term, whole } = DATABASES[database];
  const blocks = (operator === "OR" ? [lists.flat()] : lists)
    .map((phrases) => queryTerms(phrases).map(term)).filter((terms) => terms.length);
  const block = (terms) => (blocks.length > 1 && terms.length > 1 ? `(${terms.join(" OR ")})` : terms.join(" OR "));
  return blocks.length ? whole(blocks.map(block).join(" AND ")) : "";
}
