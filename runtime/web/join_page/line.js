// The line to the daemon: the code buys a pass, and the pass opens a WebSocket, again and again.

/** @typedef {"motion" | "taps" | "camera" | "strap"} Sensor */
/** All that a phone is told: what the room takes, and what it makes of this phone's own readings.
 * @typedef {{name: string, sensors: Sensor[], heard: boolean, level: number | null}} News */
/** `away`: nothing answers. @typedef {"away" | "closed" | "expired" | "full"} Loss */

/** Something is sent at each tick, from which the daemon learns our clock. It answers twice a second. */
const tick = 250;
const ticksToHangUp = 16;
const retryDelay = 1000;
/** With these two, messages stay within the daemon's limits of rate and size. */
const shortestGap = 30;
const mostRows = 64;

/** @type {WebSocket | undefined} */
let socket;
let [dialling, silentTicks, retryAt, sentAt, flushTimer] = [false, 0, 0, 0, 0];
/** Each row is a time and its values. @type {{sensor: Sensor, rows: number[][]} | undefined} */
let batch;
/** @type {(news: News) => void} */
let hear = () => {};
/** @type {(loss: Loss) => void} */
let lost = () => {};

/** Outlasts a reload, unless the browser is set to store nothing. @type {Record<string, string | undefined>} */
export const kept = (() => {
  try {
    return sessionStorage ?? {};
  } catch {
    return {};
  }
})();

/** @returns {Promise<{pass?: string, refused?: Loss}>} */
async function enter() {
  const query = new URLSearchParams({ code: location.hash.slice(1), pass: kept.pass ?? "" });
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 5000);
  return fetch(`enter?${query}`, { signal: patience.signal }).then((answer) => answer.json()).catch(() => ({}));
}

/** Asks first, as a refused WebSocket does not say why. */
async function dial() {
  if (socket || dialling || performance.now() < retryAt) return;
  dialling = true;
  const { pass, refused } = await enter();
  dialling = false;
  if (!pass) return hangUp(refused ?? "away");
  kept.pass = pass;
  history.replaceState(null, "", location.pathname);
  silentTicks = 0;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/join/readings?pass=${pass}`);
  socket.onopen = flush;
  socket.onclose = () => hangUp("away");
  socket.onmessage = ({ data }) => {
    silentTicks = 0;
    hear(JSON.parse(data));
  };
}

/** @param {Loss} loss */
function hangUp(loss) {
  if (socket) socket.onopen = socket.onclose = socket.onmessage = null;
  socket?.close();
  socket = undefined;
  // Unevenly, so that a whole room does not come back at one moment.
  retryAt = loss === "expired" ? Infinity : performance.now() + retryDelay * (loss === "away" ? 1 : 3) * (0.5 + Math.random());
  lost(loss);
}

/** @param {number} value */
const rounded = (value) => Math.round(value * 1000) / 1000;

/** Readings that cannot go now are dropped, as the music has no use for old ones. */
function flush() {
  clearTimeout(flushTimer);
  flushTimer = 0;
  sentAt = performance.now();
  const message = { at: rounded(sentAt), ...(batch && { [batch.sensor]: batch.rows }) };
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  batch = undefined;
}

/** @param {Sensor} sensor @param {number} time @param {number[]} values */
export function send(sensor, time, ...values) {
  dial(); // a strap goes on in a hidden page
  if (batch?.sensor !== sensor) batch = { sensor, rows: [] };
  batch.rows.push([time, ...values].map(rounded));
  const wait = sentAt + shortestGap - performance.now();
  if (wait <= 0 || batch.rows.length === mostRows) flush();
  else flushTimer ||= setTimeout(flush, wait);
}

/** Stays connected until the link and the pass have both expired. @param {typeof hear} onNews @param {typeof lost} onLoss */
export function connect(onNews, onLoss) {
  [hear, lost] = [onNews, onLoss];
  setInterval(() => {
    if (!document.hidden) dial();
    if (performance.now() - sentAt > tick / 2) flush();
    if (socket && ++silentTicks === ticksToHangUp) hangUp("away");
  }, tick);
  // The code was scanned again.
  window.onhashchange = () => (retryAt = 0);
  dial();
}
