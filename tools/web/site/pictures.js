// Showing the panels that the C code has coloured.
import {$, element, rounded} from "./dom.js";

const SIDE = 1024; // of a canvas, in pixels, unless its panel is larger

/** @param {HTMLCanvasElement} canvas */
export const contextOf = canvas => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const scratch = element("canvas");

/** Stretches RGBA pixels over a canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Panel} panel */
export function paint(canvas, panel, smooth = false, pixels = panel.pixels) {
  Object.assign(scratch, {width: panel.width, height: panel.height});
  contextOf(scratch).putImageData(new ImageData(pixels, panel.width), 0, 0);
  const context = contextOf(canvas);
  context.imageSmoothingEnabled = smooth;
  context.drawImage(scratch, 0, 0, canvas.width, canvas.height);
}

/** The flow is smoothed, and its solids, which are NaN, are not.
 * @param {HTMLCanvasElement} canvas
 * @param {Panel} panel */
function paintFlow(canvas, panel) {
  paint(canvas, panel, true);
  const solids = new Uint8ClampedArray(panel.pixels.length);
  panel.values.forEach((value, i) => Number.isNaN(value) && solids.fill(226, 4 * i, 4 * i + 3).fill(255, 4 * i + 3, 4 * i + 4));
  paint(canvas, panel, false, solids);
}

/** @param {HTMLCanvasElement} canvas
 * @param {Panel} panel */
function plotLine(canvas, {values, bottom, top}) {
  const context = Object.assign(contextOf(canvas), {strokeStyle: "#1a5fb4", lineWidth: 3, lineJoin: "round"});
  const pitch = canvas.width / values.length;
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.beginPath();
  values.forEach((value, i) => {
    const y = canvas.height * (0.98 - 0.96 * (value - bottom) / (top - bottom));
    context.lineTo(i * pitch, y);
    context.lineTo((i + 1) * pitch, y);
  });
  context.stroke();
}

/** The pointer's place on a panel, in cells from its bottom left.
 * @param {PointerEvent} event
 * @param {Element} canvas
 * @param {number[]} cells */
export function placeOn(event, canvas, cells) {
  const box = canvas.getBoundingClientRect();
  const shares = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  return shares.map((share, axis) => Math.min(Math.max(share, 0), 1 - 1e-9) * cells[axis]);
}

/** A canvas with its colour bar, and the value under the pointer. */
export class Figure {
  constructor() {
    this.canvas = element("canvas");
    this.parts = ["label", "bottom", "bar", "top", "value"].map(className => element("span", {className}));
    const [label, bottom, bar, top, value] = this.parts, legend = element("span", {className: "legend"}, bottom, bar, top);
    this.node = element("figure", {}, this.canvas, element("figcaption", {}, label, legend, value));
    /** @type {PointerEvent | null} */
    this.pointer = null;
    this.showValue = () => {};
    this.canvas.onpointermove = this.canvas.onpointerleave = event => {
      this.pointer = event.type === "pointermove" ? event : null;
      this.showValue();
    };
  }

  /** @param {Panel} panel
   * @param {number[]} cells Of the array, which a panel may thin. */
  describe(panel, cells, hasBar = true) {
    const [label, bottom, bar, top, value] = this.parts, {palette, unit} = panel;
    const isOneNumber = panel.values.length === 1;
    label.textContent = isOneNumber ? `${panel.label} is ${rounded(panel.values[0], 7)}` : panel.label;
    bottom.textContent = rounded(panel.bottom) + (hasBar ? "" : ` to ${rounded(panel.top)} ${unit}`);
    top.textContent = `${rounded(panel.top)} ${unit}`;
    bar.style.background = palette ? `linear-gradient(to right, ${palette})` : "";
    bottom.hidden = !palette || isOneNumber;
    bar.hidden = top.hidden = bottom.hidden || !hasBar;
    this.showValue = () => {
      if (!this.pointer) return value.replaceChildren();
      const [x, y] = placeOn(this.pointer, this.canvas, [panel.width, panel.height]).map(Math.floor);
      const cell = [x * Math.ceil(cells[0] / panel.width), y * Math.ceil(cells[1] / panel.height)];
      const found = panel.values[(panel.height - 1 - y) * panel.width + x] / panel.perUnit;
      value.textContent = `(${cell.join(", ")}) is ${Number.isNaN(found) && unit ? "solid" : `${rounded(found)} ${unit}`}`;
    };
    this.showValue();
  }
}

/** @type {Figure[]} */
const figures = [];

/** @param {Panel[]} panels
 * @param {View} view
 * @param {boolean} isFlow */
export function showPanels(panels, view, isFlow) {
  while (figures.length < panels.length) figures.push(new Figure());
  if ($("panels").children.length !== panels.length)
    $("panels").replaceChildren(...figures.slice(0, panels.length).map(figure => figure.node));
  const isLine = view.cells[1] === 1, aspect = isLine ? 3 : Math.min(Math.max(view.cells[0] / view.cells[1], 1 / 8), 8);
  $("panels").style.setProperty("--columns", String(isLine ? 1 : Math.min(panels.length, 5)));
  $("panels").style.setProperty("--aspect", String(aspect));
  panels.forEach((panel, i) => {
    const {canvas} = figures[i], zoom = Math.max(Math.floor(SIDE / Math.max(panel.width, panel.height)), 1);
    const [width, height] = isLine ? [SIDE, Math.round(SIDE / aspect)] : [zoom * panel.width, zoom * panel.height];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    canvas.hidden = panel.values.length === 1;
    (isLine ? plotLine : isFlow ? paintFlow : paint)(canvas, panel);
    figures[i].describe(panel, view.cells, !isLine);
  });
}
