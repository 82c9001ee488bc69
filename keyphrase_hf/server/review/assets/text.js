// A text with its phrases highlighted. Spans count code points, as Python does.

import { h } from "./elements.js";

/** `from` and `to` cut a part out. Marks get the class of the last of `phrases` that covers them. */
export function marked(text, phrases, from = 0, to = Infinity) {
  const letters = Array.from(text).slice(0, to);
  const kinds = new Array(letters.length).fill("");
  for (const { spans, kind = "suggested" } of phrases) for (const span of spans) kinds.fill(kind, ...span);
  const parts = [];
  for (let start = from, end = from; start < letters.length; start = end) {
    while (end < letters.length && kinds[end] === kinds[start]) end++;
    const part = letters.slice(start, end).join("");
    parts.push(kinds[start] ? h("mark", { class: kinds[start] }, part) : part);
  }
  return parts;
}

/** Each paragraph takes the direction of its own letters. */
export const prose = (parts, language) => h("p.prose", { dir: "auto", lang: language }, parts);

export const score = value => h("span.score", h("span.unseen", "score "), value.toFixed(3));
