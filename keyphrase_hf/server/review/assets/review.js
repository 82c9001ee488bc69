// One document and its phrases. A decision is shown only once the server has stored it.

import { completing } from "./completing.js";
import { ask, button, counted, facts, fill, h, number, say } from "./elements.js";
import { get } from "./server.js";
import { marked, prose, score } from "./text.js";

const KEYS = [["↑ ↓", "move"], ["A", "accept"], ["R", "reject"], ["U", "undo"], ["/", "add"], ["D", "done"], ["P", "previous"], ["N", "next"]];

export async function review(collection, key) {
  const paper = await get(`${collection.path}/documents/${encodeURIComponent(key)}`);
  const base = `#/${collection.id}/review`;
  const path = `documents/${paper.key}`;
  const { phrases, language } = paper;
  if (key === "next") history.replaceState(null, "", `${base}/${paper.key}`);

  const title = h("h1.title", { id: "heading", tabindex: -1, dir: "auto", lang: language });
  const [text, state] = [h("div.text"), h("p.note", { id: "state" })];
  const [suggested, own, added] = [h("ul.phrases"), h("ul.phrases.own"), h("ul.phrases")];
  const listOf = row => row.score != null ? suggested : row.own ? own : added;
  const items = new Map();
  const go = target => target && (location.hash = `${base}/${target}`);

  async function decide(row, accepted) {
    const reply = await collection.decide("PUT", `${path}/phrase`, { phrase: row.phrase, concept: row.concept, accepted });
    const same = phrases.find(({ phrase }) => phrase.toLowerCase() === reply.phrase.phrase.toLowerCase());
    if (same) same.accepted = accepted;
    else phrases.push(reply.phrase);
    paper.reviewed = reply.reviewed;
    show();
    say(`${row.phrase}: ${accepted === null ? "not decided" : accepted ? "accepted" : "rejected"}.`);
  }

  async function done() {
    view.inert = true; // or a key that is typed ahead would decide a phrase of this document
    await collection.decide("PUT", `${path}/review`).catch(error => {
      view.inert = false;
      finish.focus();
      throw error;
    });
    location.hash = paper.waiting ? `${base}/${paper.waiting}` : base;
  }

  async function forget() {
    if (!await ask("Forget this document’s decisions?", h("p", "It will count as not reviewed."), "Forget")) return;
    paper.reviewed = (await collection.decide("DELETE", `${path}/review`)).reviewed;
    for (const row of phrases) row.accepted = null;
    show();
    title.focus();
  }

  function item(row) {
    const toggle = (name, value) => h(`button.${name.toLowerCase()}`,
      { type: "button", "aria-label": `${name} ${row.phrase}`, onclick: () => decide(row, row.accepted === value ? null : value) }, name);
    const tags = [
      row.own && listOf(row) === suggested && "own keyword",
      row.present === false && "not in the text",
      paper.has_thesaurus && listOf(row) === added && !row.concept && "not in the thesaurus",
    ];
    return h("li", { tabindex: -1, onfocusin: () => showText(row), onmouseenter: () => showText(row), onmouseleave: () => showText() },
      h("span.phrase", h("bdi", { lang: language, title: row.concept }, row.phrase), tags.filter(Boolean).map(tag => h("span.tag", tag))),
      row.score != null && score(row.score), listOf(row) !== own && toggle("Accept", true), toggle("Reject", false));
  }

  function showText(current) {
    const kind = row => row === current ? "current" : row.accepted ? "accepted" : "suggested";
    const shown = phrases.filter(row => row === current || (row.accepted ?? row.score != null));
    const rows = ["suggested", "accepted", "current"].flatMap(name =>
      shown.filter(row => kind(row) === name).map(({ spans }) => ({ spans, kind: name })));
    const [body, hasTitle] = [marked(paper.text, rows, paper.abstract_start), paper.abstract_start > 1];
    fill(title, hasTitle ? marked(paper.text, rows, 0, paper.abstract_start - 1) : paper.files[0]);
    fill(text, body.length ? prose(body, language) : h("p.note", "This record has no abstract."));
  }

  function show() {
    for (const row of phrases) {
      if (!items.has(row)) listOf(row).append(items.set(row, item(row)).get(row));
      const element = items.get(row);
      element.dataset.accepted = row.accepted;
      element.querySelector(".accept")?.setAttribute("aria-pressed", row.accepted === true);
      element.querySelector(".reject").setAttribute("aria-pressed", row.accepted === false);
    }
    fill(state, paper.reviewed
      ? [h("span.tag.done", "Reviewed"), " It gains only the phrases that you accept. ", button("Forget", forget, { id: "forget", class: "link" })]
      : "Not reviewed yet. Each decision is saved at once.");
    showText(phrases.find(row => items.get(row).contains(document.activeElement)));
  }

  function onkeydown(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [...view.querySelectorAll(".phrases li, #done")];
    const at = stops.indexOf(event.target.closest("li, #done"));
    const row = phrases.find(row => items.get(row) === stops[at]);
    const move = step => stops[at + step]?.focus();
    const mark = value => row && !event.repeat && (decide(row, value), move(1));
    const action = {
      a: () => mark(true), r: () => mark(false), u: () => mark(null), "/": () => adding.querySelector("input").focus(),
      d: () => event.repeat || done(), n: () => go(paper.next), p: () => go(paper.previous),
      ...at >= 0 && { arrowdown: () => move(1), arrowup: () => move(-1) },
    }[keyName(event)];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const complete = paper.has_thesaurus && (typed => get(`${collection.path}/completions`, { typed, language }));
  const adding = completing(complete, row => decide(row, true));
  const finish = h("button.primary", { id: "done", onclick: done }, paper.waiting ? "Done, next document" : "Done");
  const link = (id, label) => paper[id] ? h("a", { id, href: `${base}/${paper[id]}` }, label) : h("span.note", label);
  show();
  (suggested.firstChild ?? finish).setAttribute("autofocus", "");
  const view = h("div", { onkeydown },
    h("nav.lead.place", { "aria-label": "Documents" }, h("a", { href: base }, "All documents"),
      h("div.actions", link("previous", "Previous"), h("span", `${number(paper.number)} of ${number(collection.state.counts.papers)}`), link("next", "Next"))),
    h("div.columns",
      h("article", title, h("p.note", facts(paper.year, paper.doi, paper.files)), text),
      h("section.deciding", { "aria-labelledby": "heading" },
        h("h2", "Suggested phrases"), h("p.note", { id: "learning" }, learning(paper)),
        suggested.firstChild ? suggested : h("p.empty", "There are no suggestions for this text."),
        adding, added, h("div.finish", finish, state),
        h("p.note.keys", "Keys: ", KEYS.map(([key, meaning]) => h("span", h("kbd", key), ` ${meaning} `))),
        own.firstChild && [h("h2", "Its ", phrases.some(row => row.own && row.score != null) && "other ", "own keywords"),
          h("p.note", "They are kept unless you reject them."), own])));
  return view;
}

/** On a keyboard with other letters, the name of the Latin key in that place. */
const keyName = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "").replace("Slash", "/")).toLowerCase();

function learning({ learnt_from: count, has_thesaurus }) {
  if (count === null) return "This model learns from your decisions only with a thesaurus.";
  return count ? `Learning from your decisions on ${counted(count, "document")}.` : `They will learn from your decisions${has_thesaurus ? " on the thesaurus’s concepts" : ""}.`;
}
