// Building blocks. Users' text enters the page only as text nodes and attribute values.

/** `h("button.plain", {onclick}, "Text")`. Children that are false or null are left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const given = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(given)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("aria-") ? value != null : value != null && value !== false) {
      element.setAttribute(key, value === true && !key.startsWith("aria-") ? "" : value);
    }
  }
  return fill(element, children);
}

/** Replaces the children. Focus stays on the control with the same id. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  return element;
}

export const number = value => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const heading = (...children) => h("h1", { id: "heading", tabindex: -1 }, children);
export const facts = (...parts) =>
  parts.flat().filter(Boolean).map((part, i) => [i > 0 && " · ", h("bdi", String(part))]);
export const button = (label, onclick, more = {}) =>
  h("button", { type: "button", onclick, ...more }, label);

/** For a screen reader. */
export function say(message) {
  document.getElementById("status").textContent = message;
}

export function showFailure(message) {
  const box = document.getElementById("failure");
  fill(box, message && [h("p", message), button("Close", () => showFailure(""))]);
}

/** `choices` are pairs of a value and its label. */
export function select(id, label, choices, chosen, onchange) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label.field", h("span", label),
    h("select", { id, name: id, onchange: event => onchange?.(event.target.value) }, options));
}

export function radios(name, legend, choices, chosen, onchange) {
  return h("fieldset", h("legend", legend), choices.map(([value, label, note]) =>
    h("label.choice",
      h("input", { type: "radio", name, value, id: `${name}-${value}`, checked: value === chosen, onchange: () => onchange(value) }),
      h("span", label, note && h("span.note", note)))));
}

export function pager({ page, pages }, go) {
  const step = (label, to) =>
    button(label, () => to >= 1 && to <= pages && go(to), { id: `page-${label}`, "aria-disabled": to < 1 || to > pages });
  const typed = event => go(Math.min(Math.max(Math.round(event.target.value) || 1, 1), pages));
  return pages > 1 && h("nav.pager", { "aria-label": "Pages" }, step("Previous", page - 1),
    h("label", "Page ", h("input", { id: "page", type: "number", min: 1, max: pages, value: page, onchange: typed }), ` of ${number(pages)}`),
    step("Next", page + 1));
}

/** It is updated in place, so that its button can be pressed while it moves. */
export function progress(cancel) {
  const [bar, text] = [h("progress", { "aria-labelledby": "progress-text" }), h("span", { id: "progress-text" })];
  const element = h("div.progress", text, bar, button("Cancel", cancel, { id: "cancel" }));
  element.update = ({ message, fraction }) => {
    text.textContent = `${message}…`;
    if (fraction == null) bar.removeAttribute("value");
    else bar.value = fraction;
    return element;
  };
  return element;
}

/** A question in a dialog. Resolves to whether `action` was chosen. */
export function ask(question, details, action, kind = "danger") {
  const dialog = h("dialog", { "aria-labelledby": "question" },
    h("form", { onsubmit: event => (event.preventDefault(), dialog.close("yes")) },
      h("h2", { id: "question" }, question), details,
      h("div.actions", button("Cancel", () => dialog.close()), h(`button.${kind}`, { id: "confirm" }, action))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

/** A place to drop files, with a button that opens the file dialog. */
export function dropZone(id, label, hint, take, multiple = true) {
  const chosen = event => {
    const files = [...event.target.files];
    event.target.value = "";
    if (files.length) take(files);
  };
  const input = h("input", { id, type: "file", multiple, hidden: true, onchange: chosen });
  const zone = h("div.drop", {
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
    ondrop: async event => {
      event.preventDefault();
      zone.classList.remove("over");
      const files = await dropped(event.dataTransfer);
      if (files.length) take(files);
    },
  }, button(label, () => input.click(), { id: `${id}-button`, "aria-describedby": `${id}-hint` }),
  h("p.note", { id: `${id}-hint` }, hint), input);
  return zone;
}

/** The files, and those in the folders, but for hidden ones. */
async function dropped(transfer) {
  const items = [...transfer.items].filter(item => item.kind === "file");
  const given = items.map(item => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(given.map(([entry, file]) => entry?.isDirectory ? inside(entry) : file))).flat();
}

async function inside(folder) {
  const [reader, files] = [folder.createReader(), []];
  for (let entries; (entries = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$)/.test(name))) {
      files.push(...entry.isDirectory ? await inside(entry) : [await new Promise((...ends) => entry.file(...ends))]);
    }
  }
  return files.sort((a, b) => a.name.localeCompare(b.name));
}
