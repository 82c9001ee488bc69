// The list of a collection's documents.

import { counted, facts, fill, h, heading, number, pager, say, select } from "./elements.js";
import { get } from "./server.js";

const SHOW = [["all", "All"], ["waiting", "Not reviewed"], ["reviewed", "Reviewed"]];

export async function documents(collection, query) {
  const chosen = { show: "all", search: "", page: 1, ...Object.fromEntries(query) };
  const base = `#/${collection.id}/review`;
  const results = h("div");
  let asked = 0;

  async function load(changes) {
    const mine = ++asked;
    const found = await get(`${collection.path}/documents`, Object.assign(chosen, changes));
    if (mine !== asked) return;
    if (changes) {
      history.replaceState(null, "", `${base}?${new URLSearchParams(chosen)}`);
      say(`${counted(found.total, "document")}, page ${found.page}.`);
    }
    fill(results, found.total ? h("ul.rows.documents", found.documents.map(row)) : h("p.empty", "No document fits."),
      pager(found, page => location.hash = `${base}?${new URLSearchParams({ ...chosen, page })}`));
  }

  const row = ({ key, number: place, title, year, files, reviewed }) => h("li",
    h("span.note", number(place)),
    h("div", h("a", { href: `${base}/${key}`, dir: "auto" }, title), h("span.note", facts(year, files))),
    reviewed && h("span.tag.done", "Reviewed"));

  await load();
  const { papers, reviewed } = collection.state.counts;
  return [
    h("div.lead", heading("Review"), reviewed < papers
      ? h("a.primary", { id: "onward", href: `${base}/next` }, reviewed ? "Continue the review" : "Start the review")
      : h("a.primary", { id: "onward", href: `#/${collection.id}/download` }, "Download")),
    h("p.note", { id: "summary" }, reviewed < papers ? `${number(reviewed)} of ${counted(papers, "document")} reviewed` : "Every document has been reviewed."),
    h("div.filters", { role: "search" },
      h("label.field", h("span", "Search titles, DOIs and file names"),
        h("input", { id: "search", type: "search", dir: "auto", maxlength: 1000, value: chosen.search, oninput: event => load({ search: event.target.value, page: 1 }) })),
      select("show", "Show", SHOW, chosen.show, show => load({ show, page: 1 }))),
    results,
  ];
}
