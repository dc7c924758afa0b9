// Runs the C code on a WebGL 2 context of its own, so that a long step or a slow compiler cannot freeze the page.
/* global createModule */
/* eslint-env worker */
importScripts("texelflow.js");

async function start() {
  const options = {antialias: false, depth: false, powerPreference: "high-performance"};
  const gl = typeof OffscreenCanvas === "undefined" ? null : new OffscreenCanvas(1, 1).getContext("webgl2", options);
  if (!gl)
    throw new Error("This browser has no WebGL 2 in workers, or has it turned off. Try a current one");
  const module = await createModule();
  module.GL.makeContextCurrent(module.GL.registerContext(gl, {majorVersion: 2, enableExtensionsByDefault: true}));
  return {gl, module};
}

/** Parses a reply, and copies its arrays out of the module's memory.
 * @param {string} text
 * @param {ArrayBuffer} memory
 * @returns {Reply} */
function parse(text, memory) {
  return JSON.parse(text, (_, item) => {
    if (!item || !item.pixels) return item;
    const copy = (/** @type {number} */ address) => memory.slice(address, address + 4 * item.width * item.height);
    return {...item, values: new Float32Array(copy(item.values)), pixels: new Uint8ClampedArray(copy(item.pixels))};
  });
}

const started = start();

/** @param {Order} order */
async function answer({files = {}, ...request}) {
  const {gl, module} = await started;
  for (const [path, content] of Object.entries(files)) {
    module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    module.FS.writeFile(path, content);
  }
  const text = module.ccall("txf_web_answer", "string", ["string"], [JSON.stringify(request)]);
  const reply = parse(text, module.HEAPU8.buffer);
  for (const path of Object.keys(files)) module.FS.unlink(path);
  if (gl.isContextLost())
    throw new Error("The browser has taken the GPU away, perhaps because a step took too long. Press Restart");
  if (request.result && !reply.error) reply.result = module.FS.readFile(request.result);
  return reply;
}

onmessage = event => answer(event.data)
  .catch(error => ({error: error.message, fatal: true}))
  .then(reply => postMessage(reply));
