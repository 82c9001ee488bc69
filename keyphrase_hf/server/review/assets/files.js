// A collection's files: adding them, what was read of each, and how to read it otherwise.

import { ask, button, counted, dropZone, facts, fill, h, heading, number, progress, say, select, showFailure } from "./elements.js";
import { call, upload } from "./server.js";

export const FORMATS = "Database exports, spreadsheets, RIS, BibTeX, PDF, Word or plain text.";
export const pending = []; // files that were dropped before their collection was opened

const PARTS = { title: "Title", abstract: "Abstract or text", keyphrases: "Keywords" };
const ENCODINGS = [
  ["", "Found automatically"], ["utf-8", "Unicode (UTF-8)"], ["utf-16", "Unicode (UTF-16)"],
  ["cp1252", "Western European"], ["mac_roman", "Western European (Mac)"], ["cp1250", "Central European"],
  ["cp1257", "Baltic"], ["cp1251", "Cyrillic"], ["cp1253", "Greek"], ["cp1254", "Turkish"], ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"], ["cp874", "Thai"], ["cp1258", "Vietnamese"], ["gb18030", "Chinese, simplified"],
  ["big5", "Chinese, traditional"], ["cp932", "Japanese"], ["cp949", "Korean"],
];

export function files(collection) {
  const sending = h("div", { id: "sending" });
  const summary = h("div", { id: "summary" });
  const [list, thesaurus] = [h("ul.files", { id: "files" }), h("div", { id: "thesaurus" })];
  const title = h("bdi");
  const cards = new Map(); // a card that has not changed is kept, with what was typed into it
  let queue = Promise.resolve(), shownThesaurus;

  const send = (chosen, isThesaurus) => queue = queue.then(() => sendAll(collection, chosen, isThesaurus, sending));

  function show() {
    const { name, files, counts, projects, project } = collection.state;
    title.textContent = name;
    fill(summary, collection.reading() || (counts?.records > 0 && next(collection)));
    const card = file => {
      const key = JSON.stringify(file);
      return cards.get(key) ?? cards.set(key, fileCard(collection, file)).get(key);
    };
    const wanted = files.filter(file => !file.is_thesaurus).map(card);
    if (wanted.length !== list.children.length || wanted.some((item, i) => item !== list.children[i])) fill(list, wanted);
    const own = files.find(file => file.is_thesaurus);
    if (shownThesaurus === (shownThesaurus = JSON.stringify([own, project]))) return;
    const choices = [...new Set([...projects, project].filter(Boolean))]
      .map(name => [name, projects.includes(name) ? name : `${name} (the server was started without it)`]);
    fill(thesaurus, own ? h("ul.files", card(own)) : [
      choices.length > 0 && select("project", "One of the server’s", [["", "None"], ...choices], project ?? "",
        project => collection.change("PUT", "project", { project: project || null })),
      dropZone("add-thesaurus", "Choose a thesaurus", "or drop it here. SKOS, MeSH, OBO, a table or a list of terms.",
        chosen => chosen.length > 1 ? showFailure("A collection has one thesaurus. Drop a single file.") : send(chosen, true), false),
    ]);
  }

  collection.onchange = show;
  show();
  if (pending.length) send(pending.splice(0), false);
  return [
    h("div.lead", heading(title), h("div.actions",
      button("Rename", () => rename(collection), { id: "rename" }),
      button("Delete", () => remove(collection), { id: "delete", "aria-label": "Delete the collection" }))),
    sending, summary,
    h("div.columns",
      h("section", h("h2", "Documents"),
        dropZone("add", "Add files", `or drop them here. ${FORMATS}`, chosen => send(chosen, false)), list),
      h("section", h("h2", "Thesaurus ", h("span.note", "optional")),
        h("p.note", "With one, every suggestion is one of its concepts."), thesaurus)),
  ];
}

async function sendAll(collection, files, isThesaurus, place) {
  const stop = new AbortController();
  const bar = progress(() => stop.abort());
  const total = files.reduce((sum, file) => sum + file.size, 1);
  const limit = collection.state.max_upload;
  const failures = [];
  let sent = 0;
  collection.isSending = true;
  fill(place, bar);
  for (const file of files) {
    const report = bytes => bar.update({ message: `Adding ${file.name}`, fraction: (sent + bytes) / total });
    const query = new URLSearchParams({ name: file.name, thesaurus: isThesaurus });
    report(0);
    try {
      if (file.size > limit) throw Error(`It is over the limit of ${number(limit / 1e6)} MB.`);
      if (stop.signal.aborted || !await upload(`${collection.path}/files?${query}`, file, stop.signal, report)) break;
    } catch (error) {
      failures.push(`${file.name} was not added. ${error.message}`);
    }
    sent += file.size;
  }
  collection.isSending = false;
  await collection.refresh().catch(error => failures.push(error.message));
  fill(place);
  showFailure(failures.join("\n"));
  say(document.getElementById("summary")?.textContent ?? "");
}

function next({ id, state: { counts, files } }) {
  const merged = counts.records - counts.papers;
  const failed = files.filter(file => file.read?.error).length;
  return h("div.banner",
    h("p", h("strong", counted(counts.papers, "document")),
      merged ? `, after merging ${counted(merged, "duplicate")}.` : ".",
      counts.open > 0 && ` ${counted(counts.open, "pair")} may be ${merged ? "duplicates too" : "duplicates"}.`,
      failed > 0 && ` ${counted(failed, "file")} could not be read.`),
    counts.open ? h("a.primary", { id: "onward", href: `#/${id}/duplicates` }, "Check the duplicates")
      : h("a.primary", { id: "onward", href: `#/${id}/review/next` }, "Review the phrases"));
}

function fileCard(collection, file) {
  const { read } = file;
  const details = file.is_thesaurus ? "Your decisions are kept."
    : "The decisions on documents that are only in this file are deleted with it. The file on your own disk stays.";
  async function removed() {
    if (!await ask(["Remove ", h("bdi", file.name), "?"], h("p", details), "Remove")) return;
    await collection.change("DELETE", `files/${file.id}`);
    document.getElementById("heading").focus();
  }
  const plain = message => {
    const rest = message.startsWith(file.name) ? message.slice(file.name.length).replace(/^[:,] /, "") : message;
    return rest[0].toUpperCase() + rest.slice(1);
  };
  return h("li.card",
    h("div.lead", h("h3", { dir: "auto" }, file.name), button("Remove", removed, { "aria-label": `Remove ${file.name}` })),
    !read ? h("p.note", "Not read yet.") : [
      read.error ? h("p.error", h("strong", "Not read. "), plain(read.error)) : h("p.note", file.is_thesaurus
        ? counted(read.concepts, "concept")
        : facts(counted(read.records, "record"), `${number(read.abstract)} with an abstract or text`, `${number(read.keyphrases)} with keywords`)),
      read.warnings.length > 0 && h("ul.warnings", read.warnings.map(warning => h("li", plain(warning)))),
      !file.is_thesaurus && options(collection, file),
    ]);
}

function options(collection, { id, options, read }) {
  const column = ([part, label]) => select(`${part}-${id}`, label, [
    ["", read.found[part] && !options[part] ? `${read.found[part]} (found automatically)` : options[part] || read.error ? "Find automatically" : "None found"],
    ...read.columns.map(([name, sample]) => [name, sample ? `${name}: ${sample}` : name]),
  ], options[part] ?? "");
  async function submit(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    const chosen = [...Object.keys(PARTS), "encoding"].map(name => [name, form.get(`${name}-${id}`) || null]);
    await collection.change("PUT", `files/${id}`, { ...Object.fromEntries(chosen), skip_bad: form.has("skip") });
  }
  const lacksText = read.columns.length > 0 && read.records > 0 && !read.abstract;
  return h("details", { open: Boolean(read.error && (read.columns.length || /choos/.test(read.error))) || lacksText },
    h("summary", { id: `options-${id}` }, read.columns.length ? "Columns and encoding" : "Encoding"),
    h("form.options", { onsubmit: submit },
      read.columns.length > 0 && Object.entries(PARTS).map(column),
      select(`encoding-${id}`, "Encoding", ENCODINGS, options.encoding ?? ""),
      h("label.choice", h("input", { type: "checkbox", name: "skip", checked: options.skip_bad }), "Skip records that cannot be read"),
      h("button", { id: `read-${id}` }, "Read it again")));
}

async function rename(collection) {
  const input = h("input", { id: "name", value: collection.state.name, dir: "auto", required: true, maxlength: 200, "aria-label": "Name" });
  const answer = ask("Rename the collection", input, "Rename", "primary");
  input.select();
  if (await answer) await collection.change("PUT", "name", { name: input.value });
}

async function remove(collection) {
  const details = h("p", "Its copies of your files, and all its decisions, are deleted for good. The files on your own disk stay.");
  if (!await ask(["Delete ", h("bdi", collection.state.name), "?"], details, "Delete")) return;
  await call("DELETE", collection.path);
  location.hash = "#/";
}
