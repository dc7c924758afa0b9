// The page's end of the worker. Replies come in the order of the requests.

/** @type {Worker | null} */
let worker = null;

/** @type {{since: number, resolve: (reply: any) => void}[]} */
const pending = [];

/** @param {string} error */
function stop(error) {
  if (worker) worker.terminate();
  worker = null;
  for (const call of pending.splice(0)) call.resolve({error, fatal: true});
}

function start() {
  const started = new Worker("worker.js");
  started.onerror = () => stop("The page's worker did not load");
  started.onmessage = ({data}) => data.fatal ? stop(data.error) : pending.splice(0, 1)[0].resolve(data);
  return started;
}

/** @param {Order} order
 * @returns {Promise<Reply>} */
export function ask(order) {
  worker = worker || start();
  worker.postMessage(order);
  return new Promise(resolve => pending.push({since: performance.now(), resolve}));
}

/** Waits for the worker, and gives it up if it stays busy, as it does with a loop of a billion turns. */
export async function interrupt() {
  const last = pending[pending.length - 1];
  while (pending.includes(last)) {
    if (performance.now() - last.since > 3000) stop("It was interrupted");
    else await new Promise(resolve => setTimeout(resolve, 20));
  }
}

/** An example's files with the given texts, by their paths in a folder of the worker's.
 * @param {string} folder
 * @param {Example} example
 * @param {Files} texts */
export async function inFolder(folder, example, texts) {
  /** @type {Record<string, string | Uint8Array>} */
  const files = {};
  for (const [name, url] of Object.entries(example.data))
    files[`${folder}/${name}`] = new Uint8Array(await (await fetch(url)).arrayBuffer());
  for (const [name, text] of Object.entries(texts)) files[`${folder}/${name}`] = text;
  return files;
}
