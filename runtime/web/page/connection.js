// The line to the daemon, and the token that opens it. No other module knows how messages travel.

import { sendBy } from "./commands.js";

const retryDelay = 1000;
/** Frames come 25 times a second. The silence is counted in ticks, as a page that was itself held up has heard nothing either. */
const tick = 250;
const ticksToDoubt = 8;
const ticksToHangUp = 24;

/** @type {WebSocket | undefined} */
let live;
let silentTicks = 0;
/** The daemon's time in its latest frame. @type {number | undefined} */
let daemonTime;
let retryTimer = 0;
/** By the ids of the edits that wait for them. @type {Map<string, (refusal: string) => void>} */
const answers = new Map();
/** @type {(message: Message) => void} */
let hear = () => {};
/** @type {(needsToken: boolean) => void} */
let lost = () => {};

const keptToken = () => localStorage.getItem("token") ?? "";

/** Null if nothing answers. @param {string} path */
function request(path, token = keptToken()) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  return fetch(path, { headers, signal: AbortSignal.timeout(10_000) }).catch(() => null);
}

/** The status with which the daemon answers to a token, or 0. @param {string} token */
async function knock(token) {
  const answer = await request("api/status", token);
  await answer?.body?.cancel().catch(() => {});
  return answer?.status ?? 0;
}

/** @param {string} path */
function openSocket(path) {
  return new WebSocket(`${location.origin.replace("http", "ws")}/${path}?token=${encodeURIComponent(keptToken())}`);
}

function hangUp() {
  if (!live) return;
  live.onclose = live.onmessage = null;
  live.close();
  live = daemonTime = undefined;
  for (const answer of answers.values()) answer("the connection was lost, and it may or may not have arrived");
  answers.clear();
}

/** Asks first: a refused WebSocket does not say why, and browsers put off the next one for longer each time. */
async function dial() {
  clearTimeout(retryTimer);
  const status = await knock(keptToken());
  if (live) return;
  if (status !== 200) return retry(status === 401);
  silentTicks = 0;
  live = openSocket("live");
  live.onclose = () => retry(false);
  live.onmessage = ({ data }) => {
    silentTicks = 0;
    const message = /** @type {Message} */ (JSON.parse(data));
    if (message.type === "frame") daemonTime = message.status.now;
    if (message.type !== "answer") return hear(message);
    answers.get(message.id)?.(message.refusal);
    answers.delete(message.id);
  };
}

/** @param {boolean} needsToken */
function retry(needsToken) {
  hangUp();
  lost(needsToken);
  clearTimeout(retryTimer);
  retryTimer = setTimeout(dial, retryDelay);
}

/** Keeps a token only if it is right, so a wrong one never takes a good one's place. @param {string} token */
export async function tryToken(token) {
  const status = await knock(token.trim());
  if (status === 0) return "unanswered";
  if (status === 401 || status === 403) return "wrong";
  localStorage.setItem("token", token.trim());
  await dial();
  return "right";
}

/** The token is taken out of the address, so that a projector does not show it. */
async function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  while ((await tryToken(token)) === "unanswered") await new Promise((resume) => setTimeout(resume, retryDelay));
}

/** Stays connected for ever. @param {typeof hear} onMessage @param {typeof lost} onLoss */
export function connect(onMessage, onLoss) {
  [hear, lost] = [onMessage, onLoss];
  sendBy(send);
  setInterval(() => {
    if (!live) return;
    if (++silentTicks === ticksToDoubt) lost(false);
    if (silentTicks === ticksToHangUp) retry(false);
  }, tick);
  window.onhashchange = takeTokenFromAddress;
  takeTokenFromAddress().then(dial);
}

/** A command bears its time, so that one which was held up on its way is not obeyed. @param {Command | Edit} command */
export function send(command) {
  const open = live?.readyState === WebSocket.OPEN && silentTicks < ticksToDoubt;
  if (open) live?.send(JSON.stringify({ ...command, at: daemonTime }));
  return open;
}

/** @param {Edit} edit @returns {Promise<string>} Why it was refused, or "". */
export function ask(edit) {
  const id = String(Math.random());
  return new Promise((answer) => (send({ ...edit, id }) ? answers.set(id, answer) : answer("Tarrean does not answer")));
}

/** Null if it cannot be had. @param {string} name */
export async function fetchFile(name) {
  const answer = await request(`api/${name}`);
  return answer?.ok ? answer.blob() : null;
}

/**
 * The sound, in blocks of 48 kHz, 16 bits, left and right, until the function that this returns is called.
 * @param {(samples: Int16Array) => void} play @param {(reason: string) => void} refused
 */
export function receiveSound(play, refused) {
  /** @type {WebSocket | undefined} */
  let socket;
  const open = () => {
    socket = openSocket("listen");
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => (typeof data === "string" ? refused(data) : play(new Int16Array(data)));
  };
  const redial = setInterval(() => live && socket?.readyState === WebSocket.CLOSED && open(), retryDelay);
  open();
  return () => {
    clearInterval(redial);
    socket?.close();
  };
}
