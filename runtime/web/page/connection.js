// The line to the daemon, and the token that opens it.

const retryDelay = 1000;
/** Frames come 25 times a second, so this long without one means a dead link. */
const patience = 4000;

/** The token is kept by this browser, and taken out of the address so that a projector does not show it. */
function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  setToken(token);
  history.replaceState(null, "", location.pathname);
}

/** @param {string} token */
export function setToken(token) {
  localStorage.setItem("token", token.trim());
}

const token = () => encodeURIComponent(localStorage.getItem("token") ?? "");

/** @param {string} path */
export function request(path) {
  return fetch(path, { headers: { Authorization: `Bearer ${token()}` }, signal: AbortSignal.timeout(10_000) });
}

/** @param {string} path */
export function openSocket(path) {
  return new WebSocket(`${location.origin.replace("http", "ws")}/${path}?token=${token()}`);
}

/** @type {WebSocket | undefined} */
let live;

/** @param {Command} command */
export function send(command) {
  if (live?.readyState === WebSocket.OPEN) live.send(JSON.stringify(command));
}

/**
 * Stays connected for ever.
 * @param {(message: Message) => void} hear @param {(needsToken: boolean) => void} lost
 */
export function connect(hear, lost) {
  takeTokenFromAddress();
  const socket = (live = openSocket("live"));
  let heardAt = performance.now();
  const retry = async () => {
    clearInterval(watch);
    socket.onclose = socket.onmessage = null;
    socket.close();
    // A refused WebSocket does not say why, but a request does.
    const answer = await request("api/status").catch(() => null);
    lost(answer?.status === 401);
    await answer?.body?.cancel().catch(() => {});
    setTimeout(connect, retryDelay, hear, lost);
  };
  const watch = setInterval(() => performance.now() - heardAt > patience && retry(), 1000);
  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    hear(JSON.parse(data));
  };
}
