// What is typed in the search box, as a test of folded text.

const QUOTES = '"“”„‟«»「」『』＂';
const TERM = new RegExp(`[${QUOTES}]([^${QUOTES}]*)([${QUOTES}]?)|[^\\s${QUOTES}]+`, "g");
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
// Articles and prepositions that Arabic and Hebrew write on to the front of a word.
const PREFIX = "(?:[وف]?(?:[بك]?ال|لل|[بكل])?|[ובכלמשה]{1,3})";
const LONG_WORD = 7; // letters; it may stand inside a compound, as "therapy" does in "chemotherapy"

/** Matches from the start of a word, and with `isWhole` to the end of one. Spaces and hyphens may differ. */
function pattern(words, isWhole) {
  const text = words.join(" ").replace(/^ال(?=\S{3})/, "");
  const [first, last] = [text[0], text.at(-1)];
  const start = IS_UNSPACED.test(first) || (!isWhole && words[0].length >= LONG_WORD) ? "" : ` ${/[א-ی]/.test(first) ? PREFIX : ""}`;
  const end = IS_UNSPACED.test(last) ? "" : "(?:e?s)? ";
  // Two numbers never run together, and a word may have gained a possessive or a plural.
  const spaced = (text) => text.replace(/(?<=\d) (?=\d)|( )/g, (_, gap) => (gap ? "s? ?" : " "));
  const singular = isWhole ? text : text.replace(/(?<=[a-z]{2}[^s ])s$/, "");
  const loose = spaced(singular.replace(/(?<=[\p{L}\p{M}])(?=[\p{L}\p{M}])/gu, "\0")).replaceAll("\0", " ?");
  const mayGoOn = !isWhole && words.at(-1).length > 1 && !/\d/.test(last);
  return new RegExp(`${start}(?:${loose}${end}${mayGoOn ? `|${spaced(text)}` : ""})`, "u");
}

/** Text with every term. A term is a word or its start, an acronym in capitals, or a phrase in quotation marks. */
function allTerms(query) {
  const terms = Array.from(query.matchAll(TERM), ([typed, quoted, closing]) => ({
    words: foldedWords(quoted ?? typed.replace(/(?<=^[A-Z]{2,4})s$/, "")),
    isWhole: Boolean(closing) || /^[A-Z]{2,4}s?$/.test(typed),
  })).filter((term) => term.words.length);
  if (!terms.length) return () => false;
  const each = terms.map(({ words, isWhole }) => pattern(words, isWhole));
  const joined = terms.length > 1 && pattern(terms.flatMap((term) => term.words), true); // "health care" is "healthcare"
  return (text) => each.every((term) => term.test(text)) || (joined && joined.test(text));
}

/** AND and OR are operators in capitals, outside quotation marks, as in a database. */
function matcher(query) {
  const alternatives = [[]];
  for (const term of query.match(TERM) ?? []) {
    const isBetween = alternatives.at(-1).length > 0;
    if (isBetween && term === "OR") alternatives.push([]);
    else if (!(isBetween && term === "AND")) alternatives.at(-1).push(term);
  }
  const tests = alternatives.map((terms) => allTerms(terms.join(" ")));
  return (text) => tests.some((test) => test(text));
}
