// Fetches the module and the weights.

const site = new URL("../..", import.meta.url);

/** They go straight into the service worker's cache, so that a first visit fetches them once. @param {URL} address */
async function fetchOnce(address, /** @type {(bytes: number) => void} */ onBytes) {
  const cache = await caches.open(`tarrean ${site}`).catch(() => undefined); // a private window may have none
  const kept = await cache?.match(address);
  const response = kept ?? (await fetch(address));
  if (!response.ok || !response.body) throw new Error(`${address.pathname}: ${response.status}`);
  const counter = new TransformStream({ transform: (chunk, next) => (onBytes(chunk.length), next.enqueue(chunk)) });
  const packed = await new Response(response.body.pipeThrough(counter)).blob();
  const unpacked = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  // Only now is it known to be ours, and not the page of a hotel's network.
  if (!kept) await cache?.put(address, new Response(packed)).catch(() => {});
  return new Uint8Array(unpacked);
}

/** By name. @param {(share: number) => void} onProgress */
export async function downloadCore(onProgress) {
  /** @type {{name: string, address: string, size: number}[]} */
  const files = await (await fetch(new URL("core/files.json", site))).json();
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const count = (/** @type {number} */ bytes) => onProgress((done += bytes) / total);
  const contents = await Promise.all(files.map(({ address }) => fetchOnce(new URL(address, site), count)));
  return new Map(files.map(({ name }, index) => [name, contents[index]]));
}
