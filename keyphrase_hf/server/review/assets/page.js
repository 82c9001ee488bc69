// Shows the view that the address names: #/COLLECTION/STEP/PART?QUERY.

import { Collection } from "./collection.js";
import { documents } from "./documents.js";
import { duplicates } from "./duplicates.js";
import { fill, h, heading, showFailure } from "./elements.js";
import { files } from "./files.js";
import { home } from "./home.js";
import { download, map } from "./outputs.js";
import { review } from "./review.js";

const VIEWS = { duplicates, map, download, review: (it, part, query) => part ? review(it, part) : documents(it, query) };
const main = document.querySelector("main");
let collection, turn = 0;

async function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const [id, step, part] = path.split("/");
  const mine = ++turn;
  if (collection?.id !== id) {
    collection?.close();
    collection = /^\d+$/.test(id) ? new Collection(id) : null;
    fill(document.getElementById("steps"));
  }
  showFailure("");
  main.inert = true; // no key may decide anything on a view that is being left
  let content;
  try {
    content = await (collection ? view(collection, step, part, new URLSearchParams(query)) : home());
  } catch (error) {
    content = [heading("This could not be shown"), h("p.error", error.message), h("p.actions",
      h("button", { onclick: route }, "Try again"), h("a", { href: "#/" }, "All collections"))];
  }
  if (mine !== turn) return;
  main.inert = false;
  fill(main, content);
  const title = document.getElementById("heading");
  document.title = collection?.state ? [...new Set([title.textContent, collection.state.name])].join(" · ") : "Keyphrases";
  scrollTo(0, 0);
  if (mine > 1 || part) (main.querySelector("[autofocus]") ?? title).focus({ preventScroll: true });
}

async function view(collection, step, part, query) {
  collection.onchange = null;
  collection.step = Object.hasOwn(VIEWS, step) ? step : "files";
  await collection.refresh();
  const { counts } = collection.state;
  if (collection.step === "files") return files(collection);
  if (counts?.papers) return VIEWS[step](collection, part, query);
  const waiting = h("div");
  collection.onchange = () => collection.state.counts ? route() : fill(waiting, collection.reading());
  return [heading(h("bdi", collection.state.name)), fill(waiting, collection.reading() ??
    h("p.empty", "There are no documents here yet. ", h("a", { href: `#/${collection.id}/files` }, "Add files"), "."))];
}

addEventListener("hashchange", route);
addEventListener("unhandledrejection", event => (event.preventDefault(), showFailure(event.reason.message)));
addEventListener("beforeunload", event => collection?.isSending && event.preventDefault());
// A file that misses its place would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, event => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
route();
