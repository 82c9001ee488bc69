// Which labels fit, and where.

const FONT = "Helvetica, Arial, sans-serif";
const LINE_HEIGHT = 1.15;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} ${FONT}`;
  return ruler.measureText(text).width;
}

/** The `urgent` and then the `lit`: each that covers no earlier label, nor a mark that matters more. */
function placeLabels(urgent, lit, view, isSelection) {
  const dot = ({ at: [x, y], r }) => [x - r + 1, y - r + 1, x + r - 1, y + r - 1];
  const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  const isClear = (box, others) => !others.some((other) => overlap(box, other));
  const isWhole = (box) => box[0] >= 0 && box[1] >= 0 && box[2] <= view.width && box[3] <= view.height;
  const [dots, taken, placed] = [lit.map(dot), [], new Map()];
  for (const node of new Set([...urgent, ...lit])) {
    const [x, y] = node.at;
    if (!isWhole([x, y, x, y])) continue;
    const font = round(Math.max(10.5, node.font * Math.min(view.scale, 1.15)));
    const [width, height] = [node.ems * font + 2, node.rows * font * LINE_HEIGHT];
    const left = clamp(x - width / 2, 1, view.width - width - 1);
    const gap = node.shape.matches(":focus-visible") ? 1.25 * node.r + 6 : node.r;
    const corners = [[left, y + gap], [left, y - gap - height]];
    if (isSelection) corners.push([x + gap + 1, y - height / 2], [x - gap - 1 - width, y - height / 2]);
    const mayCover = node.hasRoom || isSelection || urgent.includes(node);
    const box = corners
      .map(([left, top]) => [left, top, left + width, top + height])
      .find((box) => isWhole(box) && isClear(box, taken) && (mayCover || isClear(box, dots)));
    if (!box) continue;
    taken.push(box, dot(node));
    placed.set(node, { "font-size": font, transform: `translate(${round(box[0] + width / 2)},${round(box[1])})` });
  }
  return placed;
}

function drawLabels(nodes, placed) {
  for (const node of nodes) {
    const look = { display: placed.has(node) ? "inline" : "none", ...placed.get(node) };
    set(node.text, look);
    set(node.halo, look);
  }
}
