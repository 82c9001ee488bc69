// The picture. Python chose the places; this draws the marks and links, and highlights some.

class Network {
  constructor(root) {
    this.root = set(root, { "font-family": FONT });
    this.lit = null; // the phrases that stand out, or null for all
    this.chosen = null;
    this.links = data.links.map(([a, b, shared]) => [drawn[a], drawn[b], shared]);
    this.ties = []; // the chosen phrase's links
    this.leaders = new Set(themes.map((theme) => theme.phrases[0]));
    this.nodes = drawn.map((phrase) => this.makeNode(phrase));
    const rank = (node) => this.leaders.has(node.phrase) * 2 + node.hasRoom;
    this.byRank = [...this.nodes].sort((a, b) => rank(b) - rank(a));
    this.linkLayer = svg("g", { fill: "none" });
    this.ring = svg("g", { class: "ring", fill: "none" }, // black on white shows against any colour
      svg("circle", { stroke: "#fff", "stroke-width": 7 }), svg("circle", { stroke: "#000", "stroke-width": 3 }));
    const labels = { "text-anchor": "middle", fill: "#1d2329", "aria-hidden": true };
    const halos = { ...labels, fill: "#fff", stroke: "#fff", "stroke-width": 3, "stroke-linejoin": "round" };
    root.append(
      this.linkLayer,
      this.ring,
      svg("g", { stroke: "#fff" }, this.nodes.map((node) => node.shape)),
      svg("g", { ...halos, "stroke-opacity": 0.85 }, this.nodes.map((node) => node.halo)),
      svg("g", labels, this.nodes.map((node) => node.text)),
    );
    this.moveTabStop(this.nodes[0]);
    this.view = new Viewport(this.nodes, () => this.draw());
    this.measure();
    new ResizeObserver(() => this.measure()).observe(root);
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

  measure() {
    const { clientWidth, clientHeight } = this.root;
    if (!this.screenView) this.view.resize(clientWidth, clientHeight);
  }

  /** On paper the whole map is drawn, at a size that any sheet can scale. */
  beforePrint() {
    this.screenView ??= this.view;
    this.view = new Viewport(this.nodes, () => this.draw());
    this.view.resize(1000, 700);
  }

  afterPrint() {
    [this.view, this.screenView] = [this.screenView ?? this.view, null];
    this.draw();
  }

  moveTabStop(node) {
    if (this.tabStop) set(this.tabStop.shape, { tabindex: -1 });
    set(node.shape, { tabindex: 0 });
    this.tabStop = node;
  }

  /** If none of `lit` is drawn, nothing fades. The view comes to the first, or with `frame` closes in on all. */
  highlight(lit, { chosen = null, ties = [], frame = false } = {}) {
    const nodes = lit.filter((phrase) => phrase.mark).map((phrase) => this.nodes[phrase.index]);
    Object.assign(this, { lit: nodes.length ? new Set(lit) : null, chosen, ties });
    if (nodes.length) this.moveTabStop(nodes[0]);
    if (frame && nodes.length) this.view.frame(nodes);
    else this.view.attend(nodes[0]);
  }

  isLit(phrase) {
    return !this.lit || this.lit.has(phrase);
  }

  draw() {
    const { view } = this;
    set(this.root, { viewBox: `0 0 ${view.width} ${view.height}` });
    this.root.classList.toggle("zoomed", !view.framed && view.zoom > 1);
    for (const node of this.nodes) {
      const isChosen = node.phrase === this.chosen;
      node.at = view.place(node);
      node.r = round(Math.max(2, node.radius * Math.min(view.scale, 1.5)));
      set(node.shape, {
        d: outline(node.phrase.theme, node.r),
        transform: `translate(${node.at})`,
        opacity: this.isLit(node.phrase) ? 1 : 0.15,
        stroke: isChosen ? "#000" : "#fff",
        "stroke-width": isChosen ? 2.5 : 0.8,
        "aria-pressed": isChosen,
      });
    }
    const focused = this.nodes.find((node) => node.shape.matches(":focus-visible"));
    set(this.ring, focused ? { display: "inline", transform: `translate(${focused.at})` } : { display: "none" });
    if (focused) for (const circle of this.ring.children) set(circle, { r: 1.25 * focused.r + 4 });
    this.drawLinks();
    const urgent = [focused, this.nodes[this.chosen?.index]].filter(Boolean);
    const lit = this.byRank.filter((node) => this.isLit(node.phrase));
    drawLabels(this.nodes, placeLabels(urgent, lit, view, Boolean(this.lit)));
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
}
