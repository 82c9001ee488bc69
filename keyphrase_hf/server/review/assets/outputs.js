// The map and the downloads. Each is made by the server as a job, and then fetched.

import { counted, fill, h, heading, number, radios, say } from "./elements.js";

const FORMATS = [
  ["xlsx", "Excel spreadsheet", "Your columns, with the new phrases beside them"],
  ["csv", "CSV", "The same, as plain text"],
  ["ris", "RIS", "For Zotero, EndNote and screening tools"],
  ["bib", "BibTeX", "For JabRef and LaTeX"],
  ["jsonl", "Decisions", "Only the reviewed documents, as a file that keyphrase-hf can learn from"],
];
const PHRASES = [
  ["generated", "The suggested phrases"],
  ["own", "The records’ own keywords"],
  ["both", "Both"],
];
const chosen = { format: "xlsx", unreviewed: "suggest", phrases: "generated" };

export function map(collection) {
  const address = `api/${collection.path}/map`;
  const ready = () => h("div.banner", h("p", "The map is ready. It shows the decisions that had been made when it was started."),
    h("div.actions", h("a.primary", { id: "result", href: address, target: "_blank" }, "Open the map"), h("a", { href: address, download: true }, "Save it")));
  const { papers, reviewed } = collection.state.counts;
  return [
    heading("Map"),
    h("p.note", `The themes of ${counted(papers, "document")}, as one page that also works offline.`),
    making(collection, "map", "Make the map", () => ({ phrases: chosen.phrases }), ready, [
      radios("phrases", "Make it of", PHRASES, chosen.phrases, value => chosen.phrases = value),
      reviewed > 0 && h("p.note", "A reviewed document is mapped by the keywords that you left it with."),
    ]),
  ];
}

export function download(collection) {
  const { papers, reviewed, open } = collection.state.counts;
  const waiting = papers - reviewed;
  const unreviewed = radios("unreviewed", `For the ${counted(waiting, "document")} that you have not reviewed`, [
    ["suggest", "Add the suggested phrases", "Up to ten each, which nobody has checked"],
    ["none", "Add nothing"],
  ], chosen.unreviewed, value => chosen.unreviewed = value);
  const choose = format => {
    chosen.format = format;
    unreviewed.hidden = !waiting || format === "jsonl";
  };
  const ready = isNew => {
    const link = h("a", { id: "result", href: `api/${collection.path}/download`, download: true }, "Save it again");
    if (isNew) link.click();
    return isNew && h("div.banner", h("p", "The file is in your downloads."), link);
  };
  choose(chosen.format);
  return [
    heading("Download"),
    h("p.narrow", `${counted(papers, "document")}, of which ${number(reviewed)} reviewed. Each keeps its own keywords, `
      + "unless you rejected them. A reviewed one gains the phrases that you accepted."),
    open > 0 && h("ul.warnings.narrow", h("li", `${counted(open, "pair")} of likely duplicates will stay apart until you `,
      h("a", { href: `#/${collection.id}/duplicates` }, "decide"), ".")),
    making(collection, "download", "Download", () => ({ format: chosen.format, suggest: chosen.unreviewed === "suggest" }),
      ready, [radios("format", "Format", FORMATS, chosen.format, choose), unreviewed]),
  ];
}

/** A form that starts a job, with its progress. `ready` is told if the job has only now ended. */
function making(collection, kind, label, body, ready, fields) {
  const outcome = h("div", { id: "outcome" });
  const start = h("button.primary", { id: "start" }, label);
  let shown;

  function show() {
    const job = collection.state.jobs[kind];
    const isNew = shown === "running" && job?.state === "done";
    const hadFocus = outcome.contains(document.activeElement);
    start.setAttribute("aria-disabled", job?.state === "running");
    if (shown === job?.state && shown !== "running") return;
    shown = job?.state;
    fill(outcome, collection.job(kind) ?? (job && [ready(isNew),
      job.warnings.length > 0 && h("ul.warnings", job.warnings.map(warning => h("li", warning)))]));
    if (isNew) say(`The ${kind} is ready.`);
    if (hadFocus && !outcome.contains(document.activeElement)) start.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (collection.state.jobs[kind]?.state === "running") return;
    shown = "running";
    await collection.change("POST", kind, body());
    outcome.scrollIntoView({ block: "nearest" });
  }

  collection.onchange = show;
  show();
  return h("form.narrow", { onsubmit }, fields, h("p", start), outcome);
}
