// Running what is in the editor: opening it, pacing its steps, and the controls beside its picture.
import {showCapture} from "./capture.js";
import {$, element, rounded, say} from "./dom.js";
import * as editor from "./editor.js";
import {ask, inFolder, interrupt} from "./engine.js";
import {showPanels} from "./pictures.js";
import {rangeOf, slider, withValue} from "./sliders.js";

const FOLDER = "/code";

/** @type {Reply | null} what the worker said of the open file */
let opened = null;
let view = 0, slice = 0, step = 0, playing = false;
let opening = 0, loop = 0; // each counts up, so that earlier work can tell that it is out of date
let stepsPerFrame = 1;

/** Paths in the worker mean nothing to the user.
 * @param {string} message */
export const plain = message => message.replace(/\/(code|yours|solution)\//g, "");

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  $("play").textContent = playing ? "Pause" : "Run";
}

const hasEnded = () => opened !== null && opened.steps !== undefined && step >= opened.steps;

/** Null if it fails, or if the user has moved on meanwhile.
 * @param {Order} order */
async function request(order) {
  const asked = opening, reply = await ask(order);
  if (reply.fatal) opened = null;
  if (asked !== opening) return null;
  if (reply.error) {
    setPlaying(false);
    $("status").value = "Stopped";
    if (reply.error.startsWith("This browser") || reply.fatal) say("notice", `${reply.error}.`);
    else editor.showError(plain(reply.error));
    return null;
  }
  step = reply.step;
  return reply;
}

async function draw() {
  const shown = view, reply = opened && await request({action: "draw", view, slice});
  if (!reply || !opened) return;
  showPanels(reply.panels, opened.views[shown], Boolean(opened.frame));
  $("status").value = reply.time === undefined ? `Step ${step} of ${opened.steps}` : `Step ${step}, ${rounded(reply.time, 3)} s`;
}

// A program lasts at least four seconds if it has the steps for that. A frame's steps take 20 ms, or on a slow GPU up to
// 250, so that pictures do not take most of the time.
async function play() {
  const own = ++loop;
  setPlaying(true);
  while (own === loop && playing && opened && !hasEnded()) {
    const most = opened.steps === undefined ? 16 : Math.min(Math.ceil(opened.steps / 240), opened.steps - step);
    const steps = Math.min(stepsPerFrame, most), began = performance.now();
    const frame = new Promise(requestAnimationFrame);
    if (!await request({action: "advance", steps})) return own === loop && drawFailure();
    const stepped = performance.now();
    await draw();
    const allowed = Math.max(20, 2 * (performance.now() - stepped), Math.min(12 * (stepped - began) / steps, 250));
    stepsPerFrame = Math.ceil(steps * Math.min(allowed / (stepped - began), 2));
    await frame;
  }
  if (own === loop) setPlaying(false);
}

// The picture shows where the values went wrong.
async function drawFailure() {
  await draw();
  $("status").value = "Stopped";
}

/** @param {string} main
 * @param {() => void} onTextChange */
function showSliders(main, onTextChange) {
  if (!opened) return;
  const sliders = opened.parameters.map(parameter => slider(parameter.name, rangeOf(parameter), value => {
    editor.setText(main, withValue(editor.texts()[main], parameter, value));
    onTextChange();
    setParameter(parameter.name, value);
  }));
  const max = opened.views[view].cells[2] - 1;
  if (max > 0)
    sliders.push(slider("slice z", {min: 0, max, step: 1, value: slice}, value => {
      slice = value;
      if (!playing) draw();
    }));
  $("sliders").replaceChildren(...sliders);
}

/** @type {Map<string, number>} the values that sliders have reached while the worker was busy */
const unsent = new Map();

/** @param {string} name
 * @param {number} value */
async function setParameter(name, value) {
  const isSending = unsent.size > 0;
  unsent.set(name, value);
  if (isSending) return;
  editor.showError("");
  while (unsent.size) {
    const [[next, sent]] = unsent;
    const reply = await request({action: "set", name: next, value: sent});
    if (unsent.get(next) === sent) unsent.delete(next);
    if (reply && !playing) play();
  }
}

/** @param {Example} example
 * @param {() => void} onTextChange
 * @param {"new" | "edited" | "drawn"} how The flow goes on after drawing, and the view stays after an edit. */
export async function open(example, onTextChange, how) {
  const own = ++opening, before = opened && opened.views[view], keepFlow = how === "drawn";
  loop++;
  setPlaying(true); // unless the user pauses while it compiles
  $("sliders").inert = true; // they belong to the text that last compiled
  unsent.clear();
  $("status").value = "Compiling";
  if (!keepFlow) await interrupt();
  const files = await inFolder(FOLDER, example, editor.texts());
  if (own !== opening) return;
  if (how === "new") {
    opened = null;
    for (const id of ["panels", "sliders"]) $(id).replaceChildren();
    for (const id of ["view", "tools", "save", "capture"]) $(id).hidden = true;
  }
  const reply = await request({action: "open", files, path: `${FOLDER}/${example.main}`, keepFlow});
  if (!reply) return;
  opened = reply;
  $("sliders").inert = false;
  editor.showError("");
  say("notice", "");
  const same = how === "new" || !before ? -1 : reply.views.findIndex(each => each.name === before.name && slice < each.cells[2]);
  const choose = (/** @type {number} */ chosen, chosenSlice = reply.views[chosen].slice) => {
    [view, slice] = [chosen, chosenSlice];
    showSliders(example.main, onTextChange);
    return draw();
  };
  $("view").replaceChildren(...reply.views.map((each, value) => element("option", {value}, each.name)));
  $("view").value = String(same < 0 ? reply.view : same);
  $("view").onchange = () => choose(Number($("view").value));
  $("view").hidden = reply.views.length < 2;
  $("tools").hidden = !reply.frame;
  $("save").hidden = Boolean(reply.frame);
  $("capture").hidden = true;
  document.body.classList.toggle("drawing", Boolean(reply.frame));
  stepsPerFrame = 1;
  await (same < 0 ? choose(reply.view) : choose(same, slice));
  if (own === opening && playing) play();
}

export const picture = () => ({frame: opened ? opened.frame : undefined, cells: opened ? opened.views[view].cells : []});

/** @param {() => void} restart */
export function listen(restart) {
  $("restart").onclick = restart;
  $("play").onclick = () => playing ? setPlaying(false) : !opened || hasEnded() || !$("error").hidden ? restart() : play();
  $("step").onclick = async () => {
    setPlaying(false);
    const reply = opened && await request({action: "capture"});
    if (!reply) return;
    await draw();
    showCapture(reply);
  };
  $("save").onclick = async () => {
    if (!opened) return;
    const download = `${opened.views[view].name}.npy`, reply = await ask({action: "save", view, result: "/tmp/field.npy"});
    if (reply.error) return say("notice", reply.error);
    const href = URL.createObjectURL(new Blob([reply.result]));
    element("a", {href, download}).click();
    setTimeout(URL.revokeObjectURL, 60000, href); // the download may not have begun
  };
}
