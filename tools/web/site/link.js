// The part of the page's address after "#": an example's name, or "code=" and all of a program's texts.
// Those are JSON, deflated, in base64url. Browsers do not send that part to the server.
/* global CompressionStream, DecompressionStream */
import {FILE_NAME} from "./editor.js";

const FORMAT = 1, MAX_BYTES = 1e6, MAX_FILES = 64;

/** @param {Example} example
 * @param {Files} files */
export async function encode(example, files) {
  if (JSON.stringify(files) === JSON.stringify(example.files)) return `#${example.name}`;
  const json = JSON.stringify({format: FORMAT, example: example.name, main: example.main, files});
  const packed = new Response(json).body;
  const bytes = await new Response(packed && packed.pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), byte => String.fromCharCode(byte)).join(""));
  return `#code=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} code */
async function unpack(code) {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), letter => letter.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({transform(chunk, output) {
    size += chunk.length;
    if (size > MAX_BYTES) output.error();
    else output.enqueue(chunk);
  }});
  const packed = new Response(bytes).body;
  return new Response(packed && packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
}

/** @param {any} shared */
function isWhole(shared) {
  const files = Object.entries(shared.files || {});
  return files.length <= MAX_FILES && files.some(([name]) => name === shared.main) &&
    files.every(([name, text]) => FILE_NAME.test(name) && typeof text === "string");
}

/** Throws an error for the user if the link is of no use.
 * @param {string} hash
 * @param {Example[]} catalogue
 * @returns {Promise<{example: Example, files: Files}>} */
export async function decode(hash, catalogue) {
  if (!hash.startsWith("#code=")) {
    const example = hash ? catalogue.find(each => `#${each.name}` === hash) : catalogue[0];
    if (!example) throw new Error("This link names no example or lesson. Choose one from the list.");
    return {example, files: example.files};
  }
  const shared = await unpack(hash.slice("#code=".length)).catch(() => null);
  if (shared && shared.format > FORMAT) throw new Error("This link is from a newer texelflow.");
  if (!shared || !isWhole(shared)) throw new Error("This link is damaged, cut short, or holds over 1 MB. Ask for all of it.");
  const {main, files} = shared, base = catalogue.find(each => each.name === shared.example && each.main === main);
  return {example: base || {name: "", group: "", title: "", summary: "", main, files: {}, data: {}}, files};
}
