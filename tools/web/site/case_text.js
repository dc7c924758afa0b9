// Edits of a case's text that keep its comments and its layout. Each throws an error for the user if it cannot be made.
import {rounded} from "./dom.js";

const list = (/** @type {number[]} */ numbers) => `[${numbers.map(number => rounded(number, 7)).join(", ")}]`;
const withoutComments = (/** @type {string} */ text) => text.replace(/(^|\s)#.*/g, "$1");

/** Splits the text around a list at the top level. An entry has all its lines, and the comments after it.
 * @param {string} text
 * @param {string} key */
function split(text, key) {
  const whole = text.endsWith("\n") ? text : `${text}\n`;
  const found = new RegExp(`^(${key} *:(.*)\\n)((?:(?:[ #-].*)?\\n)*)`, "m").exec(whole);
  if (!found) return {before: whole, head: `${key}:\n`, remarks: "", indent: "  ", entries: [], after: ""};
  const [all, head, inline, body] = found, [, indent] = /^( *)-\s/m.exec(body) || [];
  if (withoutComments(inline).trim() || /^\s*[^\s-]/.test(withoutComments(body)))
    throw new Error(`To draw here, write "${key}" as a list with a "-" before each entry.`);
  const parts = indent === undefined ? [body] : body.split(new RegExp(`^(?=${indent}-\\s)`, "m"));
  const remarks = /^ *-\s/.test(parts[0]) ? "" : parts.splice(0, 1)[0];
  const [before, after] = [whole.slice(0, found.index), whole.slice(found.index + all.length)];
  return {before, head, remarks, indent: indent === undefined ? "  " : indent, entries: parts, after};
}

/** A list with no entries loses its key.
 * @param {ReturnType<split>} parts
 * @param {string[]} entries */
const join = ({before, head, remarks, after}, entries) =>
  before + (entries.length ? head : "") + remarks + entries.join("") + after;

/** @param {string} text
 * @param {number[]} low
 * @param {number[]} high */
export function withBox(text, low, high) {
  const parts = split(text, "geometry");
  return join(parts, [`${parts.indent}- box: {min: ${list(low)}, max: ${list(high)}}\n`, ...parts.entries]);
}

/** Removes the boxes that touch a rectangle.
 * @param {string} text
 * @param {number[]} low
 * @param {number[]} high */
export function withoutBoxes(text, low, high) {
  const parts = split(text, "geometry");
  const touches = (/** @type {string} */ entry) => {
    const [min, max] = ["min", "max"].map(key => new RegExp(`\\b${key}: *\\[([^,]*),([^,]*)`).exec(withoutComments(entry)));
    return min && max && [0, 1].every(axis => low[axis] <= Number(max[axis + 1]) && high[axis] >= Number(min[axis + 1]));
  };
  const kept = parts.entries.filter(entry => !touches(entry));
  if (kept.length === parts.entries.length)
    throw new Error("There is no box here to erase. Other solids are removed in the text.");
  return join(parts, kept);
}

/** Moves the first source that has a position, and keeps its height.
 * @param {string} text
 * @param {number[]} place */
export function withSourceAt(text, place) {
  const parts = split(text, "sources"), position = /^([^#\n]*\bposition: *)\[[^,]*,[^,]*/m;
  const first = parts.entries.findIndex(entry => position.test(entry));
  if (first < 0) throw new Error("This case has no source with a position, such as {position: [0, 0, 2], rate: 1 g/s}.");
  const moved = parts.entries[first].replace(position, (_, head) => head + list(place).slice(0, -1));
  return join(parts, parts.entries.map((entry, i) => i === first ? moved : entry));
}
