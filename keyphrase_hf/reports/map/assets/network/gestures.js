// Mouse, fingers and keys on the picture.

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function followPointers({ root, nodes, view }) {
  const pointers = new Map();
  const at = (event) => {
    const { left, top } = root.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  let travelled = 0;
  const isDrag = () => travelled > 4;
  set(root, {
    pointerdown: (event) => {
      pointers.set(event.pointerId, at(event));
      travelled = 0;
    },
    click: (event) => {
      if (isDrag()) return;
      const hit = nodes[event.target.closest("[data-phrase]")?.dataset.phrase];
      const away = (node) => distance(node.at, at(event)) - node.r;
      const nearest = nodes.reduce((a, b) => (away(b) < away(a) ? b : a));
      select(hit?.phrase ?? (away(nearest) < 10 ? nearest.phrase : null), { focus: false }); // fingers are wide
    },
  });
  const release = (event) => pointers.delete(event.pointerId);
  set(document.documentElement, {
    pointerup: release,
    pointercancel: release,
    pointermove: (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      const now = at(event);
      travelled += distance(before, now);
      if (!isDrag()) return;
      pointers.set(event.pointerId, now);
      const other = [...pointers.values()].find((point) => point !== now);
      if (other) view.zoomBy(distance(other, now) / (distance(other, before) || 1), other);
      else if (view.zoom > 1) view.move(now[0] - before[0], now[1] - before[1]);
    },
  });
  root.addEventListener("wheel", (event) => {
    if (event.deltaY > 0 && view.zoom === 1) return; // the page scrolls on
    event.preventDefault();
    view.zoomBy(2 ** (-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -100, 100) / 300), at(event));
  }, { passive: false });
}

function followKeys(network) {
  const { root, nodes, view } = network;
  const redraw = () => network.draw(); // for the ring, and the label inside it
  root.addEventListener("keyup", redraw);
  for (const { shape } of nodes) set(shape, { blur: redraw });
  root.addEventListener("keydown", (event) => {
    const node = nodes[event.target.dataset.phrase];
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[event.key];
    if (way) {
      const next = nextNode(nodes, node, way);
      network.moveTabStop(next);
      next.shape.focus({ preventScroll: true });
      view.attend(next);
    } else if (factor !== undefined) view.zoomBy(factor, node.at);
    else if (event.key === "Enter" || event.key === " ") select(node.phrase, { focus: false });
    else return;
    event.preventDefault();
  });
}

/** The nearest that lies that way. */
function nextNode(nodes, from, [right, down]) {
  const cost = ({ x, y }) => {
    const along = (x - from.x) * right + (y - from.y) * down;
    return along > 0 ? along + 2 * Math.abs((x - from.x) * down + (y - from.y) * right) : Infinity;
  };
  return nodes.reduce((best, node) => (cost(node) < cost(best) ? node : best), from);
}
