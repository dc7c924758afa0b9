// The page: choosing an example, keeping the address up to date, and checking exercises.
import {$, element, say} from "./dom.js";
import {listenForDrawing} from "./drawing.js";
import * as editor from "./editor.js";
import {ask, inFolder} from "./engine.js";
import * as link from "./link.js";
import * as player from "./player.js";

const PAUSE = 600; // after the last key, in ms

/** @type {Example[]} */
let catalogue = [];
/** @type {Example} */
let example;
let runTimer = 0, addressTimer = 0, changes = 0;

// The address holds the edits, so that they outlast a reload, and Back returns to them.
async function updateAddress() {
  clearTimeout(addressTimer);
  const from = location.hash, hash = await link.encode(example, editor.texts());
  if (location.hash === from) history.replaceState(null, "", hash);
}

// What was said of the earlier text no longer holds.
function forgetText() {
  changes++;
  $("link").hidden = true;
  $("share").textContent = "Share";
  $("verdict").value = "";
  clearTimeout(addressTimer);
}

function noteChange() {
  forgetText();
  addressTimer = setTimeout(updateAddress, PAUSE / 2); // browsers limit how often it may change
}

/** @param {"new" | "edited" | "drawn"} how */
function run(how) {
  clearTimeout(runTimer);
  if (example) player.open(example, noteChange, how);
}

async function followAddress() {
  forgetText();
  say("notice", "");
  const found = await link.decode(location.hash, catalogue).catch(error => say("notice", error.message));
  $("examples").value = found ? found.example.name : "";
  if (!found) return;
  example = found.example;
  const isShared = found.files !== example.files;
  $("summary").textContent = example.summary + (isShared ? " (Edited.)" : "");
  $("lesson").hidden = !example.lesson;
  $("exercise").hidden = !example.solution;
  document.body.classList.toggle("lesson", Boolean(example.lesson));
  const frame = /** @type {HTMLIFrameElement} */ (document.getElementById("lesson")).contentWindow;
  if (example.lesson && frame) frame.location.replace(example.lesson); // which leaves the history alone
  editor.load(found.files);
  run("new");
}

// The student's kernels and the solution's both run in the lesson's own program.
async function check() {
  const {main, files, solution} = example, checked = changes;
  Object.assign($("verdict"), {value: "Checking", className: ""});
  const yours = await inFolder("/yours", example, {...editor.texts(), [main]: files[main]});
  const right = await inFolder("/solution", example, {...files, ...solution});
  const paths = {path: `/yours/${main}`, solution: `/solution/${main}`};
  const {error} = await ask({action: "check", files: {...yours, ...right}, ...paths});
  if (checked !== changes) return;
  $("verdict").value = error ? `Not yet: ${player.plain(error)}.` : "Right, in every cell.";
  $("verdict").className = error ? "wrong" : "right";
}

// In a tab of its own, so that the student's work stays.
function showSolution() {
  for (const [name, text] of Object.entries(example.solution || {})) editor.showReadOnly(name.replace(".h", "_solution.h"), text);
}

async function share() {
  await updateAddress();
  Object.assign($("link"), {value: location.href, hidden: false}).select();
  if (navigator.clipboard) navigator.clipboard.writeText(location.href).then(() => $("share").textContent = "Copied", () => {});
}

async function start() {
  catalogue = await (await fetch("catalogue.json")).json();
  for (const label of new Set(catalogue.map(each => each.group)))
    $("examples").append(element("optgroup", {label},
      ...catalogue.filter(each => each.group === label).map(each => element("option", {value: each.name}, each.title))));
  $("examples").onchange = () => location.hash = $("examples").value;
  $("check").onclick = check;
  $("solve").onclick = showSolution;
  $("share").onclick = share;
  editor.listen(() => {
    noteChange();
    clearTimeout(runTimer);
    runTimer = setTimeout(() => run("edited"), PAUSE);
  });
  player.listen(() => run("edited"));
  listenForDrawing(player.picture, edit => {
    try {
      editor.setText(example.main, edit(editor.texts()[example.main]));
    } catch (error) {
      return say("notice", /** @type {Error} */ (error).message);
    }
    noteChange();
    run("drawn");
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

start();
