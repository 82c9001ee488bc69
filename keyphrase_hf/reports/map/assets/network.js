// The picture. Python chose the places; this zooms, highlights and shows the labels that fit.

const FONT = "Helvetica, Arial, sans-serif";
const LINE_HEIGHT = 1.15;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} ${FONT}`;
  return ruler.measureText(text).width;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const round = (value) => Math.round(value * 10) / 10;

class Network {
  constructor(root) {
    this.root = set(root, { "font-family": FONT });
    this.lit = null; // the phrases that stand out, or null for all
    this.chosen = null;
    this.links = data.links.map(([a, b, shared]) => [phrases[a], phrases[b], shared]);
    this.ties = []; // the chosen phrase's links
    this.leaders = new Set(themes.map((theme) => theme.phrases[0]));
    this.nodes = drawn.map((phrase) => this.makeNode(phrase));
    const rank = (node) => this.leaders.has(node.phrase) * 2 + node.hasRoom;
    this.byRank = [...this.nodes].sort((a, b) => rank(b) - rank(a));
    this.linkLayer = svg("g", { fill: "none" });
    const labels = { "text-anchor": "middle", fill: "#1d2329", "aria-hidden": true };
    const halos = { ...labels, fill: "#fff", stroke: "#fff", "stroke-width": 3, "stroke-linejoin": "round" };
    root.append(
      this.linkLayer,
      svg("g", { stroke: "#fff" }, this.nodes.map((node) => node.shape)),
      svg("g", { ...halos, "stroke-opacity": 0.85 }, this.nodes.map((node) => node.halo)),
      svg("g", labels, this.nodes.map((node) => node.text)),
    );
    this.tabStop = set(this.nodes[0].shape, { tabindex: 0 });
    this.listen();
    this.fit();
    new ResizeObserver(() => {
      if (this.width !== root.clientWidth || this.height !== root.clientHeight) this.fit();
    }).observe(root);
  }

  makeNode(phrase) {
    const [x, y, radius, font, lines, hasRoom] = phrase.mark;
    const weight = this.leaders.has(phrase) ? "bold" : "normal";
    const about = `${phrase.label}: ${count(phrase.papers.length, "document")}${phrase.theme ? `, theme ${phrase.theme}` : ""}`;
    const own = { "data-phrase": phrase.index };
    const shape = svg("path", { ...own, class: "node", role: "button", tabindex: -1, fill: colourOf(phrase.theme) },
      svg("title", {}, about));
    const label = () => svg("text", { ...own, "font-weight": weight },
      lines.map((line, row) => svg("tspan", { x: 0, dy: `${row ? LINE_HEIGHT : 0.9}em` }, line)));
    const ems = Math.max(...lines.map((line) => textWidth(line, `${weight} 100px`))) / 100;
    return { phrase, x, y, radius, font, ems, rows: lines.length, hasRoom, shape, text: label(), halo: label() };
  }

  fit() {
    [this.width, this.height] = [this.root.clientWidth, this.root.clientHeight];
    const stretch = clamp((1.4 * this.height) / this.width, 1, 1.7); // for an upright screen
    for (const node of this.nodes) node.y = node.phrase.mark[1] * stretch;
    const reach = (node) => (node.hasRoom ? Math.max(node.radius, (node.ems * node.font) / 2) : node.radius);
    const left = Math.min(...this.nodes.map((node) => node.x - reach(node)));
    const right = Math.max(...this.nodes.map((node) => node.x + reach(node)));
    const top = Math.min(...this.nodes.map((node) => node.y - node.radius));
    const bottom = Math.max(...this.nodes.map((node) => node.y + node.radius + node.rows * node.font * LINE_HEIGHT));
    this.fitted = this.scale = Math.min((this.width - 20) / (right - left), (this.height - 20) / (bottom - top), 1.6);
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.draw();
  }

  /** The point under `at` stays where it is. */
  zoom(factor, at = [this.width / 2, this.height / 2]) {
    const scale = clamp(this.scale * factor, this.fitted, 8);
    if (scale === this.fitted) return this.fit();
    const change = 1 / this.scale - 1 / scale;
    this.centre[0] += (at[0] - this.width / 2) * change;
    this.centre[1] += (at[1] - this.height / 2) * change;
    this.scale = scale;
    this.draw();
  }

  place({ x, y }) {
    return [
      round((x - this.centre[0]) * this.scale + this.width / 2),
      round((y - this.centre[1]) * this.scale + this.height / 2),
    ];
  }

  reveal(phrase) {
    const node = this.nodes[phrase.index];
    const [x, y] = this.place(node);
    const isInside = x > 30 && x < this.width - 30 && y > 10 && y < this.height - 30;
    if (!isInside && this.scale > this.fitted) this.centre = [node.x, node.y];
  }

  highlight(lit, chosen = null, ties = []) {
    Object.assign(this, { lit: lit && new Set(lit), chosen, ties });
    if (chosen) this.reveal(chosen);
    else if (lit?.length && lit[0].mark) this.reveal(lit[0]);
    this.draw();
  }

  isLit(phrase) {
    return !this.lit || this.lit.has(phrase);
  }

  draw() {
    this.root.classList.toggle("zoomed", this.scale > this.fitted);
    for (const node of this.nodes) {
      const isChosen = node.phrase === this.chosen;
      node.at = this.place(node);
      node.r = round(Math.max(2, node.radius * Math.min(this.scale, 1.5)));
      set(node.shape, {
        d: outline(node.phrase.theme, node.r),
        transform: `translate(${node.at})`,
        opacity: this.isLit(node.phrase) ? 1 : 0.15,
        stroke: isChosen ? "#000" : "#fff",
        "stroke-width": isChosen ? 2.5 : 0.8,
        "aria-pressed": isChosen,
      });
    }
    this.drawLinks();
    this.drawLabels();
  }

  /** One path for each look, since thousands of elements would make zooming slow. */
  drawLinks() {
    const links = this.chosen ? this.ties : this.links.filter(([a, b]) => this.isLit(a) && this.isLit(b));
    const most = Math.max(8, ...links.map((link) => link[2]));
    const paths = new Map();
    for (const [a, b, shared] of links) {
      const [[x1, y1], [x2, y2]] = [this.nodes[a.index].at, this.nodes[b.index].at];
      const isInside = a.theme === b.theme;
      const width = Math.round(1 + 5 * Math.sqrt(shared / most)) / 2;
      const opacity = this.chosen ? 0.5 : isInside ? 0.3 : 0.14;
      const look = [colourOf(isInside || this.chosen ? b.theme : null), width, opacity].join();
      const bend = [round((x1 + x2) / 2 + (y2 - y1) / 8), round((y1 + y2) / 2 - (x2 - x1) / 8)];
      paths.set(look, `${paths.get(look) ?? ""}M${x1} ${y1}Q${bend} ${x2} ${y2}`);
    }
    this.linkLayer.replaceChildren(...Array.from(paths, ([look, d]) => {
      const [stroke, width, opacity] = look.split(",");
      return svg("path", { d, stroke, "stroke-width": width, "stroke-opacity": opacity });
    }));
  }

  /** By rank, each label that covers no earlier one, nor a mark that matters more. */
  drawLabels() {
    const urgent = (node) => node.phrase === this.chosen || node.shape === document.activeElement;
    const nodes = [...this.byRank.filter(urgent), ...this.byRank.filter((node) => !urgent(node))];
    const dot = ({ at: [x, y], r }) => [x - r + 1, y - r + 1, x + r - 1, y + r - 1];
    const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
    const isClear = (box, others) => !others.some((other) => overlap(box, other));
    const isWhole = (box) => box[0] >= 0 && box[1] >= 0 && box[2] <= this.width && box[3] <= this.height;
    const dots = this.nodes.filter((node) => this.isLit(node.phrase)).map(dot);
    const taken = [];
    for (const node of nodes) {
      const font = round(Math.max(10.5, node.font * Math.min(this.scale, 1.15)));
      const [width, height] = [node.ems * font + 2, node.rows * font * LINE_HEIGHT];
      const [x, y] = node.at;
      const isSeen = x > 0 && x < this.width && y > 0 && y < this.height;
      const left = clamp(x - width / 2, 1, this.width - width - 1);
      const mayCover = node.hasRoom || this.lit || urgent(node);
      const corners = [[left, y + node.r], [left, y - node.r - height]];
      if (this.lit) corners.push([x + node.r + 1, y - height / 2], [x - node.r - 1 - width, y - height / 2]);
      const box = isSeen && (this.isLit(node.phrase) || urgent(node)) && corners
        .map(([left, top]) => [left, top, left + width, top + height])
        .find((box) => isWhole(box) && isClear(box, taken) && (mayCover || isClear(box, dots)));
      if (box) taken.push(box, dot(node));
      const look = box
        ? { display: "inline", "font-size": font, transform: `translate(${round(box[0] + width / 2)},${round(box[1])})` }
        : { display: "none" };
      set(node.text, look);
      set(node.halo, look);
    }
  }

  listen() {
    const pointers = new Map();
    const at = (event) => {
      const { left, top } = this.root.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    let dragged = 0;
    set(this.root, {
      pointerdown: (event) => {
        pointers.set(event.pointerId, at(event));
        dragged = 0;
      },
      click: (event) => {
        if (dragged > 4) return;
        const index = event.target.closest("[data-phrase]")?.dataset.phrase;
        const near = this.nodes.find((node) => distance(node.at, at(event)) < 10); // fingers are wide
        select(phrases[index] ?? near?.phrase ?? null, { focus: false });
      },
      keydown: (event) => this.press(event),
      keyup: () => this.drawLabels(), // for the mark that Tab has reached
    });
    const release = (event) => pointers.delete(event.pointerId);
    set(document.documentElement, {
      pointerup: release,
      pointercancel: release,
      pointermove: (event) => {
        const [before, now] = [pointers.get(event.pointerId), at(event)];
        if (!before) return;
        pointers.set(event.pointerId, now);
        dragged += distance(before, now);
        const other = [...pointers.values()].find((point) => point !== now);
        if (other) return this.zoom(distance(other, now) / (distance(other, before) || 1), other);
        this.centre = this.centre.map((value, axis) => value - (now[axis] - before[axis]) / this.scale);
        this.draw();
      },
    });
    this.root.addEventListener("wheel", (event) => {
      if (event.deltaY > 0 && this.scale === this.fitted) return; // the page scrolls on
      event.preventDefault();
      this.zoom(2 ** (-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -100, 100) / 300), at(event));
    }, { passive: false });
  }

  press(event) {
    const node = this.nodes[event.target.dataset.phrase];
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[event.key];
    if (way) this.step(node, way);
    else if (factor !== undefined) this.zoom(factor, node.at);
    else if (event.key === "Enter" || event.key === " ") select(node.phrase, { focus: false });
    else return;
    event.preventDefault();
  }

  /** Moves the focus to the nearest mark that lies that way. */
  step(from, [right, down]) {
    const cost = ({ x, y }) => {
      const along = (x - from.x) * right + (y - from.y) * down;
      return along > 0 ? along + 2 * Math.abs((x - from.x) * down + (y - from.y) * right) : Infinity;
    };
    const next = this.nodes.reduce((best, node) => (cost(node) < cost(best) ? node : best), from);
    set(this.tabStop, { tabindex: -1 });
    this.tabStop = set(next.shape, { tabindex: 0 });
    this.reveal(next.phrase);
    next.shape.focus({ preventScroll: true });
    this.draw();
  }

  /** The picture as it is shown, with a legend of the themes, as a file of its own. */
  toFile() {
    const names = themes.map(nameOf);
    const column = 44 + Math.max(0, ...names.map((name) => textWidth(name, "13px")));
    const width = Math.max(this.width, Math.ceil(column));
    const columns = Math.floor(width / column);
    const rows = Math.ceil(names.length / columns);
    const height = this.height + 20 * rows + 16;
    const picture = svg("svg", { width: this.width, height: this.height },
      Array.from(this.root.children, (layer) => layer.cloneNode(true)));
    picture.querySelectorAll("[display=none]").forEach((label) => label.remove());
    for (const name of ["tabindex", "role", "aria-pressed"]) {
      picture.querySelectorAll(`[${name}]`).forEach((element) => element.removeAttribute(name));
    }
    const legend = themes.map(({ theme }, index) => {
      const place = [22 + (Math.floor(index / rows) * width) / columns, this.height + 14 + 20 * (index % rows)];
      return svg("g", { transform: `translate(${place})` },
        svg("path", { d: outline(theme, 6), fill: colourOf(theme) }),
        svg("text", { x: 12, y: 4.5, "font-size": 13, fill: "#1d2329" }, names[index]));
    });
    const file = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
      svg("rect", { width, height, fill: "#fff" }), picture, legend);
    const text = new XMLSerializer().serializeToString(file);
    return new Blob([text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ")], { type: "image/svg+xml" });
  }
}
