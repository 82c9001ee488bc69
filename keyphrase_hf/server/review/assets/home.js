// The first view: a box for any text, and the collections.

import { counted, dropZone, facts, fill, h, heading, say, select } from "./elements.js";
import { FORMATS, pending } from "./files.js";
import { call, get } from "./server.js";
import { marked, prose, score } from "./text.js";

const PAUSE = 200; // milliseconds after a keystroke
const pasted = { text: "", project: "" }; // kept while other views are shown

export async function home() {
  const { collections, projects } = await get("collections");
  const list = collections.map(({ id, name, created, files }) =>
    h("li", h("a", { href: `#/${id}/files`, dir: "auto" }, name),
      h("span.note", facts(counted(files, "file"), `started ${created}`))));
  return [
    h("div.lead", heading("Find the keyphrases of a text, or of a whole collection")),
    h("div.columns", paste(projects), h("section", { "aria-labelledby": "collections" },
      h("h2", { id: "collections" }, "Collections"),
      h("p.note", "Remove duplicates, review each document’s phrases, and map the field."),
      dropZone("new", "Choose files", `or drop them here to start a collection. ${FORMATS}`, start),
      list.length ? h("ul.rows", list) : h("p.note", "You have no collections yet."))),
  ];
}

async function start(files) {
  const stem = files[0].name.replace(/(?<=.)\.\w+(\.gz)?$/i, "");
  const name = files.length > 1 ? `${stem} and ${files.length - 1} more` : stem;
  const { id } = await call("POST", "collections", { name: name.trim() || "Collection" });
  pending.push(...files);
  location.hash = `#/${id}/files`;
}

function paste(projects) {
  const result = h("div", { id: "found" });
  let timer, isAsking = false;

  async function find() {
    if (isAsking) return;
    const { text, project } = pasted;
    if (!text.trim()) return fill(result);
    isAsking = true;
    result.setAttribute("aria-busy", true);
    const shown = await call("POST", "text", { text, project: project || null })
      .then(found, error => h("p.error", { role: "alert" }, error.message));
    isAsking = false;
    result.removeAttribute("aria-busy");
    if (text === pasted.text && project === pasted.project) fill(result, shown);
    else find();
  }

  function typed(event) {
    pasted.text = event.target.value;
    clearTimeout(timer);
    timer = setTimeout(find, event.inputType === "insertFromPaste" ? 0 : PAUSE);
  }

  find();
  return h("section", h("h2", h("label", { for: "text" }, "Paste a text")),
    h("p.note", "In any language. It is not kept."),
    h("textarea", { id: "text", dir: "auto", rows: 7, oninput: typed }, pasted.text),
    projects.length > 0 && select("project", "Thesaurus", [["", "None"], ...projects.map(p => [p, p])],
      pasted.project, project => (pasted.project = project, find())),
    result);
}

function found({ text, phrases, language }) {
  say(`${counted(phrases.length, "phrase")} found.`);
  if (!phrases.length) return h("p.note", "No phrases were found in this text.");
  return [
    h("ol.found", { "aria-label": "Phrases, best first" }, phrases.map(row =>
      h("li", h("span", h("bdi", { lang: language }, row.phrase), !row.present && h("span.tag", "not in the text")), score(row.score)))),
    prose(marked(text, phrases), language),
  ];
}
