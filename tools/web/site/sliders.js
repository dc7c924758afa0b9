// Sliders. That of a parameter also rewrites its number in the program's text.
import {element, rounded} from "./dom.js";

/** @param {string} name
 * @param {{min: number, max: number, step: number, value: number}} range
 * @param {(value: number) => void} change */
export function slider(name, range, change) {
  const shown = element("output", {}, rounded(range.value)), input = element("input", {type: "range", ...range});
  input.oninput = () => {
    shown.value = input.value;
    change(input.valueAsNumber);
  };
  return element("label", {}, name, input, shown);
}

/** From 0 to twice the value, or from -1 to 1 around a zero.
 * @param {Parameter} parameter */
export function rangeOf({value}) {
  const step = Number(`1e${Math.floor(Math.log10(Math.abs(value) || 1)) - 2}`), ends = value ? [0, 2 * value] : [-1, 1];
  return {min: Number(rounded(step * Math.floor(Math.min(...ends) / step))), max: Math.max(...ends), step, value};
}

/** @param {string} text
 * @param {Parameter} parameter
 * @param {number} value */
export function withValue(text, {name, line}, value) {
  const lines = text.split("\n"), entry = new RegExp(`(\\b${name}["']? *: *)[^\\s,}]+`);
  if (line <= lines.length) lines[line - 1] = lines[line - 1].replace(entry, (_, key) => key + value);
  return lines.join("\n");
}
