// The likely pairs to decide, and the merges to undo.

import { button, counted, facts, fill, h, heading, number, pager, say } from "./elements.js";
import { get } from "./server.js";

const STATES = { merged: "Merged", apart: "Kept apart", open: "Not decided, so both are kept" };

export async function duplicates(collection, part, query) {
  const { likely, merged } = collection.state.counts;
  const status = part === "merged" || (!part && !likely && merged) ? "merged" : "likely";
  const base = `#/${collection.id}/duplicates`;
  const load = page => get(`${collection.path}/pairs`, { status, page });
  const first = await load(query.get("page") ?? 0);
  const [list, summary] = [h("ul.pairs"), h("p.note", { id: "summary" })];

  async function decide(pair, same, index) {
    await collection.decide("PUT", "pairs", { record: pair.record.key, kept: pair.kept.key, same });
    const { pairs } = await load(first.page); // one decision may settle other pairs
    show(pairs);
    say(`${STATES[pairs[index].state]}.`);
  }

  function show(pairs) {
    const { records, papers, open } = collection.state.counts;
    fill(summary, facts(`${counted(records, "record")} in ${counted(papers, "document")}`, `${counted(open, "pair")} to decide`));
    if (!list.children.length) fill(list, pairs.map(card));
    pairs.forEach((pair, index) => {
      list.children[index].dataset.state = pair.state;
      fill(list.children[index].querySelector(".actions"), actions(pair, index));
    });
  }

  function actions(pair, index) {
    const more = name => ({ id: `${name}-${index}`, "aria-describedby": `title-${index}` });
    const choice = (label, same, state) => button(label, () => decide(pair, pair.state === state ? null : same, index),
      { ...more(state), "aria-pressed": pair.state === state });
    const isMerged = pair.state === "merged";
    return [
      status === "likely" ? [choice("Same paper", true, "merged"), choice("Different papers", false, "apart")]
        : button(isMerged ? "Undo the merge" : "Merge again", () => decide(pair, !isMerged, index), more("undo")),
      h("span.state", STATES[pair.state]),
    ];
  }

  show(first.pairs);
  const tab = (name, label, count) =>
    h("a", { id: name, href: `${base}/${name}`, "aria-current": name === status ? "true" : null }, `${label} (${number(count)})`);
  const none = status === "likely" ? "No pair is in doubt." : "No records were merged.";
  return [
    h("div.lead", heading("Duplicates"), h("a", { href: `#/${collection.id}/review/next` }, "Go on to the review")), summary,
    h("nav.tabs", { "aria-label": "Kinds of pair" }, tab("likely", "May be duplicates", likely), tab("merged", "Merged for you", merged)),
    first.total ? list : h("p.empty", none),
    pager(first, page => location.hash = `${base}/${status}?page=${page}`),
  ];
}

function card({ kept, record, same, differs }, index) {
  const side = (it, other, id) => {
    const fact = name => it[name] && h(other[name] && String(other[name]).toLowerCase() !== String(it[name]).toLowerCase() ? "bdi.differs" : "bdi", String(it[name]));
    const line = (...names) => names.map(fact).filter(Boolean).map((part, i) => [i > 0 && " · ", part]);
    return h("div",
      h(id ? "h2" : "p.title", { dir: "auto", id }, it.title || "No title"),
      h("p", line("authors")), h("p", line("year", "source", "doi")), h("p.note", facts(it.file, !it.abstract && "no abstract")),
      it.abstract && h("details", h("summary", "Abstract"), h("p.prose", { dir: "auto" }, it.abstract)));
  };
  return h("li.card",
    h("div.sides", side(kept, record, `title-${index}`), side(record, kept)),
    h("div.lead", h("div.actions"), h("p.note", `Matched by ${same}.`, differs && ` They differ in ${differs}.`)));
}
