// The view of one step: for each kernel, the textures that it samples, its triangles, and its render targets.
import {$, element} from "./dom.js";
import {Figure, contextOf, paint} from "./pictures.js";

/** Each rectangle is two triangles, as in glsl/draw.c.
 * @param {HTMLCanvasElement} canvas
 * @param {Texture} texture
 * @param {number[][]} rectangles */
function outline(canvas, texture, rectangles) {
  const context = Object.assign(contextOf(canvas), {strokeStyle: "#ff4d6d", lineWidth: 2});
  context.setTransform(canvas.width / texture.width, 0, 0, -canvas.height / texture.height, 0, canvas.height);
  for (const [x, y, width, height] of rectangles) {
    context.rect(x, y, width, height);
    context.lineTo(x + width, y + height);
  }
  context.resetTransform();
  context.stroke();
}

/** @param {Texture} texture
 * @param {number[][]} rectangles */
function textureCard(texture, rectangles) {
  const zoom = Math.min(130 / texture.width, 320 / texture.height) * (texture.panels.length > 1 ? 1 : 2);
  const [width, height] = [texture.width, texture.height].map(side => Math.round(Math.min(Math.max(side * zoom, 20), 320)));
  const figures = texture.panels.map(panel => {
    const figure = new Figure();
    Object.assign(figure.canvas, {width: 2 * width, height: 2 * height}).style.width = `${width}px`;
    paint(figure.canvas, panel);
    outline(figure.canvas, texture, rectangles);
    figure.describe(panel, [texture.width, texture.height], false);
    return figure.node;
  });
  const title = `${texture.field}, texture ${texture.number}: ${texture.width} × ${texture.height} texels`;
  return element("div", {className: "texture"}, title, element("div", {className: "channels"}, ...figures));
}

/** @param {Launch} launch
 * @param {number} index */
function launchCard(launch, index) {
  const part = (/** @type {string} */ title, /** @type {Texture[]} */ textures, /** @type {number[][]} */ rectangles) =>
    element("div", {hidden: !textures.length}, element("h3", {}, title),
      element("div", {className: "textures"}, ...textures.map(texture => textureCard(texture, rectangles))));
  const text = (/** @type {string} */ title, /** @type {string} */ content) =>
    element("details", {}, element("summary", {}, title), element("pre", {}, content));
  const [, work = launch.name] = /^kernel +(.*)/m.exec(launch.trace) || [];
  return element("details", {open: index < 4}, element("summary", {}, `${index + 1}. ${work}`),
    element("div", {className: "draw"},
      part("It samples", launch.inputs, []), part("It draws the red triangles into", launch.targets, launch.rectangles)),
    text("What OpenGL is asked to do", launch.trace), text("The vertex and fragment shaders", launch.source));
}

/** @param {Reply} reply */
export function showCapture({step, launches, count}) {
  const rest = count > launches.length ? ` These are the first ${launches.length}.` : "";
  $("capture").replaceChildren(
    element("h2", {}, `Step ${step}, draw by draw`),
    element("p", {}, `It ran ${count} kernel${count === 1 ? "" : "s"}.${rest} Textures appear as they are stored, ` +
      "with their ghost cells, and with a picture for each channel. Values that were never written are grey."),
    ...launches.map(launchCard));
  $("capture").hidden = false;
  $("capture").scrollIntoView({behavior: "smooth", block: "start"});
}
