// The editor: a tab for each file, and errors at their lines.
/* global CodeMirror */
import {$, element, say} from "./dom.js";

export const FILE_NAME = /^\w[\w.-]{0,63}$/;

const editor = CodeMirror($("editor"), {
  lineNumbers: true, indentUnit: 4, screenReaderLabel: "The file's text",
  extraKeys: {Tab: false, "Shift-Tab": false}, // they move the focus
});

/** @type {Map<string, any>} CodeMirror's documents, each with its own undo history */
const documents = new Map();
/** @type {Set<string>} the names of those that are only to be read, and are no part of the program */
const readOnly = new Set();
let unmark = () => {}, onEdit = () => {};

/** @param {() => void} listener It is told of the user's changes, and not of those by `setText`. */
export function listen(listener) { onEdit = listener; }

/** @param {string} name */
export function show(name) {
  if (editor.getDoc() !== documents.get(name)) editor.swapDoc(documents.get(name));
  editor.setOption("lineWrapping", !name.endsWith(".h"));
  editor.setOption("readOnly", readOnly.has(name));
  const tabs = [...documents.keys()].map(each => {
    const tab = element("button", {onclick: () => show(each)}, each);
    tab.setAttribute("aria-pressed", String(each === name));
    return tab;
  });
  $("tabs").replaceChildren(...tabs, element("button", {onclick: askForFile}, "+ New kernel"));
}

/** @param {string} name
 * @param {string} text */
function add(name, text) {
  const mode = name.endsWith(".h") ? "text/x-csrc" : name.endsWith(".yaml") ? "yaml" : "null";
  const added = CodeMirror.Doc(text, mode);
  added.on("change", (/** @type {any} */ _, /** @type {any} */ change) => change.origin === "page" || onEdit());
  documents.set(name, added);
}

function askForFile() {
  const name = prompt("The file's name, by which the program's list of kernels will know it:", "mine.h");
  if (name === null) return;
  if (!FILE_NAME.test(name)) return alert("A name has up to 64 letters, digits, dots, dashes and underscores.");
  if (!documents.has(name)) add(name, "FN void kernel(Cell cell, Parameters p) {\n    store(cell, 0, 0.0);\n}\n");
  show(name);
}

/** It shows the first file.
 * @param {Files} files */
export function load(files) {
  showError("");
  documents.clear();
  readOnly.clear();
  for (const [name, text] of Object.entries(files)) add(name, text);
  show(Object.keys(files)[0]);
  editor.refresh();
}

/** @returns {Files} */
export const texts = () =>
  Object.fromEntries([...documents].filter(([name]) => !readOnly.has(name)).map(([name, text]) => [name, text.getValue()]));

/** @param {string} name
 * @param {string} text */
export function showReadOnly(name, text) {
  if (!documents.has(name)) {
    add(name, text);
    readOnly.add(name);
  }
  show(name);
}

/** Replaces only what differs, which keeps the cursor and the scrolling. The user can undo it.
 * @param {string} name
 * @param {string} text */
export function setText(name, text) {
  const target = documents.get(name), old = target.getValue(), most = Math.min(old.length, text.length);
  let head = 0, tail = 0;
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  const [from, to] = [head, old.length - tail].map(index => target.posFromIndex(index));
  target.replaceRange(text.slice(head, text.length - tail), from, to, "page");
}

/** A message that has FILE:LINE in it also appears at that line. An empty one clears it.
 * @param {string} message */
export function showError(message) {
  unmark();
  unmark = () => {};
  say("error", message);
  const place = [...message.matchAll(/([\w.-]+):(\d+)(?::\d+)?:? ?(.*)/g)].find(match => documents.has(match[1]));
  if (!place) return;
  const target = documents.get(place[1]), number = Math.max(Math.min(Number(place[2]), target.lineCount()), 1) - 1;
  const line = target.addLineClass(number, "background", "error-line");
  const note = target.addLineWidget(line, element("div", {className: "error-note"}, place[3] || message), {noHScroll: true});
  unmark = () => {
    target.removeLineClass(line, "background", "error-line");
    note.clear();
  };
  if (editor.hasFocus()) return; // the user is typing
  show(place[1]);
  editor.scrollIntoView({line: number, ch: 0}, 60);
}
