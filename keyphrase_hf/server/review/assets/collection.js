// The open collection. Its state is asked for again and again while work is under way.

import { button, fill, h, number, progress, say, showFailure } from "./elements.js";
import { call, get, inTurn } from "./server.js";

const POLL = 400; // milliseconds

export class Collection {
  onchange = null; // the view's
  isSending = false;
  #timer;
  #asked = 0;
  #bars = {};

  constructor(id) {
    this.id = id;
    this.path = `collections/${id}`;
  }

  async refresh() {
    clearTimeout(this.#timer);
    const asked = ++this.#asked;
    const state = await get(this.path);
    if (asked !== this.#asked && this.state) return;
    const wasReading = this.state?.jobs.reading.state === "running";
    this.state = state;
    if (wasReading && state.counts) say("The files have been read.");
    if (Object.values(state.jobs).some(job => job.state === "running")) this.#timer = setTimeout(() => this.refresh(), POLL);
    this.showSteps();
    await this.onchange?.();
  }

  close() {
    clearTimeout(this.#timer);
    this.#asked++;
    this.onchange = this.step = null;
  }

  async change(method, path, body) {
    await inTurn(() => call(method, `${this.path}/${path}`, body));
    await this.refresh();
  }

  /** For a change whose reply has the new counts. */
  async decide(method, path, body) {
    const reply = await inTurn(() => call(method, `${this.path}/${path}`, body)).catch(error => {
      this.refresh().catch(() => {}); // after a restart, the files are read again
      throw error;
    });
    showFailure("");
    this.state.counts = reply.counts;
    this.showSteps();
    return reply;
  }

  /** A job's progress or failure, if there is either. */
  job(kind) {
    const job = this.state.jobs[kind];
    if (job?.state === "failed") return h("p.error", { role: "alert" }, job.message);
    if (job?.state === "cancelled") return h("p.note", { role: "status" }, `The ${kind} was cancelled.`);
    if (job?.state === "running") return (this.#bars[kind] ??= progress(() => this.change("DELETE", kind))).update(job);
  }

  /** What stands in for the documents until the files have been read. */
  reading() {
    const { state } = this.state.jobs.reading;
    if (state === "done" || state === "running") return this.job("reading");
    return h("div.banner", this.job("reading"), button("Read the files", () => this.change("POST", "reading"), { id: "read" }));
  }

  showSteps() {
    if (!this.step) return;
    const { counts } = this.state;
    const steps = [
      ["files", "Files"],
      ["duplicates", "Duplicates", counts?.open > 0 && h("span.badge", number(counts.open), h("span.unseen", " to decide"))],
      ["review", "Review"],
      ["map", "Map"],
      ["download", "Download"],
    ];
    fill(document.getElementById("steps"), steps.map(([step, ...label]) =>
      h("a", { id: `step-${step}`, href: `#/${this.id}/${step}`, "aria-current": step === this.step ? "page" : null }, label)));
  }
}
