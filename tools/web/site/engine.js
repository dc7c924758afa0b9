// The page's end of the worker. Replies come in the order of the requests.

/** @type {Worker | null} */
let worker = null;

/** @type {{action: string, resolve: (reply: any) => void}[]} */
const pending = [];
let busySince = 0; // with the first of those

/** @param {string} error */
function stop(error) {
  if (worker) worker.terminate();
  worker = null;
  for (const call of pending.splice(0)) call.resolve({error, fatal: true});
}

function start() {
  const started = new Worker("worker.js");
  started.onerror = () => stop("The page's worker did not load");
  started.onmessage = ({data}) => {
    busySince = performance.now();
    if (data.fatal) stop(data.error);
    else pending.splice(0, 1)[0].resolve(data);
  };
  return started;
}

/** @param {Order} order
 * @returns {Promise<Reply>} */
export function ask(order) {
  worker = worker || start();
  worker.postMessage(order);
  if (!pending.length) busySince = performance.now();
  return new Promise(resolve => pending.push({action: order.action, resolve}));
}

/** Waits for the worker, and gives it up if its steps do not end, as with a loop of a billion turns. Compiling may take long. */
export async function interrupt() {
  const last = pending[pending.length - 1];
  while (pending.includes(last)) {
    const isStepping = ["advance", "capture"].includes(pending[0].action);
    if (isStepping && performance.now() - busySince > 3000) stop("It was interrupted");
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
