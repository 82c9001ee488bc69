// The box for adding a phrase: a combobox, if there is a thesaurus to complete from.

import { fill, h, say } from "./elements.js";

export function completing(complete, add) {
  const list = h("ul.completions", { id: "completions", role: "listbox", "aria-label": "Concepts", hidden: true });
  const combobox = { role: "combobox", "aria-controls": "completions", "aria-autocomplete": "list", "aria-expanded": false };
  const input = h("input", {
    id: "phrase", dir: "auto", autocomplete: "off", maxlength: 1000, onkeydown,
    ...complete && { ...combobox, oninput, onblur: () => show([]) },
  });
  let options = [], active = -1;

  function show(found, at = -1) {
    [options, active] = [found, at];
    fill(list, options.map((option, i) => h("li", {
      id: `completion-${i}`, role: "option", "aria-selected": i === active, title: option.concept,
      onmousedown: event => event.preventDefault(), onclick: () => choose(option),
    }, h("bdi", option.phrase), option.for && h("span.note", " for ", h("bdi", option.for)))));
    list.hidden = !options.length;
    if (!complete) return;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `completion-${active}`);
    (list.children[active] ?? list).scrollIntoView({ block: "nearest" });
  }

  async function oninput() {
    const typed = input.value;
    active = -1;
    const found = await complete(typed);
    if (typed !== input.value || document.activeElement !== input) return;
    show(found);
    if (typed) say(found.length ? `Concepts: ${found.length}.` : "No concept fits.");
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && options.length) show(options, (Math.max(active, -(step > 0)) + step + options.length) % options.length);
    else if (event.key === "Escape" && options.length) show([]);
    else if (event.key === "Escape") document.getElementById("done").focus();
    else return;
    event.preventDefault();
  }

  async function choose(option) {
    const typed = input.value;
    input.value = "";
    show([]);
    await add(option).catch(error => {
      input.value ||= typed;
      throw error;
    });
  }

  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) choose(options[active] ?? { phrase: input.value.trim() });
  }

  return h("form.adding", { onsubmit },
    h("h2", h("label", { for: "phrase" }, "Add a phrase")), h("div", input, h("button", "Add"), list));
}
