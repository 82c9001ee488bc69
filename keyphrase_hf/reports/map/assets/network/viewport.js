// Which part of the map is seen, and how large.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const round = (value) => Math.round(value * 10) / 10;
const MAX_SCALE = 8;

class Viewport {
  constructor(nodes, changed) {
    Object.assign(this, { nodes, changed });
    this.zoom = 1; // against the scale at which the whole map fits
    this.framed = nodes; // those that fill the view, or null once the user has moved it
    this.anchor = null; // the point of the selection, on which the buttons zoom
  }

  get scale() {
    return this.fitted * this.zoom;
  }

  resize(width, height) {
    [this.width, this.height] = [Math.max(width, 100), Math.max(height, 100)]; // a hidden frame has no size
    this.stretch = clamp((1.4 * this.height) / this.width, 1, 1.7); // for an upright screen
    this.fitted = Math.min(this.box(this.nodes, 20).scale, 1.6);
    if (this.framed) this.frame(this.framed, this.anchor);
    else this.changed();
  }

  /** The centre of some nodes with their labels, and the scale at which they fill the view. */
  box(nodes, margin) {
    const reach = (node) => (node.hasRoom ? Math.max(node.radius, (node.ems * node.font) / 2) : node.radius);
    const depth = (node) => node.radius + node.rows * node.font * LINE_HEIGHT;
    const left = Math.min(...nodes.map((node) => node.x - reach(node)));
    const right = Math.max(...nodes.map((node) => node.x + reach(node)));
    const top = Math.min(...nodes.map((node) => node.y * this.stretch - node.radius));
    const bottom = Math.max(...nodes.map((node) => node.y * this.stretch + depth(node)));
    return {
      centre: { x: (left + right) / 2, y: (top + bottom) / 2 / this.stretch },
      scale: Math.min((this.width - margin) / (right - left), (this.height - margin) / (bottom - top)),
    };
  }

  frame(nodes, anchor) {
    const { centre, scale } = this.box(nodes, 60);
    this.zoom = nodes === this.nodes ? 1 : Math.max(1, Math.min(scale, 1.8) / this.fitted);
    this.centre = this.zoom > 1 ? centre : this.box(this.nodes, 0).centre;
    this.anchor = anchor === undefined ? centre : anchor;
    this.framed = nodes;
    this.changed();
  }

  fit() {
    this.frame(this.nodes, this.anchor);
  }

  /** Keeps `node` in sight. With none, a view that closed in by itself opens out again. */
  attend(node = null) {
    this.anchor = node;
    if (this.framed && !(node && this.shows(node))) return this.fit();
    if (node && !this.shows(node)) this.centre = node;
    this.changed();
  }

  shows(node) {
    const [x, y] = this.place(node);
    return x > 20 && x < this.width - 20 && y > 8 && y < this.height - 20;
  }

  place({ x, y }) {
    return [
      round((x - this.centre.x) * this.scale + this.width / 2),
      round((y - this.centre.y) * this.scale * this.stretch + this.height / 2),
    ];
  }

  /** The point under `at` stays where it is. Without one, the selection comes to the middle. */
  zoomBy(factor, at) {
    const zoom = clamp(this.zoom * factor, 1, MAX_SCALE / this.fitted);
    if (zoom === 1) return this.fit();
    const grown = zoom / this.zoom;
    Object.assign(this, { zoom, framed: null });
    if (at) return this.move((1 - grown) * (at[0] - this.width / 2), (1 - grown) * (at[1] - this.height / 2));
    this.centre = this.anchor ?? this.centre;
    this.changed();
  }

  move(right, down) {
    this.centre = { x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale / this.stretch };
    this.framed = null;
    if (this.anchor && !this.shows(this.anchor)) this.anchor = null; // the user has left it
    this.changed();
  }
}
