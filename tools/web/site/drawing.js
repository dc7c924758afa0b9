// Drawing on a case's picture. Each gesture edits the case's text, so that the text alone says what runs.
import {withBox, withSourceAt, withoutBoxes} from "./case_text.js";
import {$} from "./dom.js";
import {contextOf, placeOn} from "./pictures.js";

/** @param {Frame} frame */
const worldFromCells = ({corner, along: [x, y], cell}) =>
  new DOMMatrix([x * cell, y * cell, -y * cell, x * cell, corner[0], corner[1]]);

/** @param {() => {frame?: Frame, cells: number[]}} picture It gives what is shown now.
 * @param {(edit: (text: string) => string) => void} apply */
export function listenForDrawing(picture, apply) {
  const overlay = /** @type {HTMLCanvasElement} */ (document.getElementById("outline"));
  $("panels").onpointerdown = first => {
    const canvas = first.target, {frame, cells} = picture();
    if (!frame || !(canvas instanceof HTMLCanvasElement) || first.button !== 0) return;
    const tool = /** @type {HTMLInputElement} */ ($("tools").querySelector(":checked")).value;
    const toWorld = worldFromCells(frame);
    const snap = tool === "build" ? Math.round : (/** @type {number} */ x) => Math.floor(x) + 0.5;
    const place = (/** @type {PointerEvent} */ event) => {
      const [x, y] = placeOn(event, canvas, cells).map(snap), point = toWorld.transformPoint({x, y});
      return [point.x, point.y];
    };
    const span = (/** @type {PointerEvent} */ event) =>
      [Math.min, Math.max].map(pick => place(first).map((from, axis) => pick(from, place(event)[axis])));

    const preview = (/** @type {PointerEvent} */ event) => {
      const [low, high] = span(event), {clientWidth: width, clientHeight: height} = canvas;
      const context = contextOf(Object.assign(overlay, {width, height, hidden: tool === "source"}));
      context.setTransform(new DOMMatrix([width / cells[0], 0, 0, -height / cells[1], 0, height]).multiply(toWorld.inverse()));
      context.fillStyle = tool === "build" ? "#fffa" : "#f448";
      context.fillRect(low[0], low[1], high[0] - low[0], high[1] - low[1]);
    };
    const finish = (/** @type {PointerEvent} */ event) => {
      const [low, high] = span(event), height = Math.ceil(cells[2] / 3) * frame.cell;
      if (tool === "source") return apply(text => withSourceAt(text, place(event)));
      if (tool === "erase") return apply(text => withoutBoxes(text, low, high));
      const isClick = high.every((end, axis) => end - low[axis] < 1.5 * frame.cell);
      const pad = (/** @type {number} */ axis) => frame.cell * (isClick ? 5 : Number(high[axis] - low[axis] < 1.5 * frame.cell));
      apply(text => withBox(text, [low[0] - pad(0), low[1] - pad(1), 0], [high[0] + pad(0), high[1] + pad(1), height]));
    };

    const gesture = new AbortController(), options = {signal: gesture.signal};
    canvas.setPointerCapture(first.pointerId);
    canvas.addEventListener("pointermove", preview, options);
    canvas.addEventListener("pointerup", finish, options);
    canvas.addEventListener("lostpointercapture", () => {
      overlay.hidden = true;
      gesture.abort();
    }, options);
  };
}
