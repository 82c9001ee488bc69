// The picture as it is shown, with a legend of the themes, as a file of its own.

function pictureFile({ root, view }) {
  const names = themes.map(nameOf);
  const column = 44 + Math.max(0, ...names.map((name) => textWidth(name, "13px")));
  const width = Math.max(view.width, Math.ceil(column));
  const columns = Math.floor(width / column);
  const rows = Math.ceil(names.length / columns);
  const height = view.height + 20 * rows + 16;
  const picture = svg("svg", { width: view.width, height: view.height },
    Array.from(root.children, (layer) => layer.cloneNode(true)));
  picture.querySelectorAll("[display=none], .ring").forEach((element) => element.remove());
  for (const name of ["tabindex", "role", "aria-pressed"]) {
    picture.querySelectorAll(`[${name}]`).forEach((element) => element.removeAttribute(name));
  }
  const legend = themes.map(({ theme }, index) => {
    const place = [22 + (Math.floor(index / rows) * width) / columns, view.height + 14 + 20 * (index % rows)];
    return svg("g", { transform: `translate(${place})` },
      svg("path", { d: outline(theme, 6), fill: colourOf(theme) }),
      svg("text", { x: 12, y: 4.5, "font-size": 13, fill: "#1d2329" }, names[index]));
  });
  const file = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("rect", { width, height, fill: "#fff" }), picture, legend);
  const text = new XMLSerializer().serializeToString(file);
  return new Blob([text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ")], { type: "image/svg+xml" });
}
