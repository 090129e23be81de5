// The screen in the room: the link of the visit in progress and the link to join, as QR codes, above the music.

import { connect, fetchFile } from "./connection.js";
import { find, mark, reveal, write } from "./dom.js";
import { setUpLogin, showLogin } from "./login.js";
import { Past } from "./past.js";
import { drawRoll } from "./roll.js";

/** @typedef {{url: string, size: number, path: string}} Link */
/** @typedef {Link & {id: string, seconds: number, shown_for: number, show: number}} VisitLink */
/** @typedef {{title: string, keep: number | null, visit: VisitLink | null, join: Link | null}} Kiosk */

/** The white border that scanners need, in squares. */
const quietZone = 4;

let past = new Past();
/** Null while there is no connection. @type {Status | null} */
let latest = null;
let pictureWanted = "";

/** "24 hours". @param {number} seconds */
function inWords(seconds) {
  const [unit, size] = /** @type {const} */ ([["day", 86400], ["hour", 3600], ["minute", 60]]).find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  return Math.floor(seconds / size).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}

/** A code that is no longer shown is also taken out of the page. @param {HTMLElement} offer @param {Link | null} link */
function showCode(offer, link) {
  reveal(offer, link);
  const side = (link?.size ?? 0) + 2 * quietZone;
  mark(find("svg", offer), "viewBox", `${-quietZone} ${-quietZone} ${side} ${side}`);
  mark(find("path", offer), "d", link?.path ?? "");
}

/** The old picture stays until the new one has come, unless it is another visitor's. @param {VisitLink | null} visit */
function showPicture(visit) {
  const wanted = visit && visit.seconds > 0 ? `visit/${visit.id}/picture.svg?${visit.seconds}` : "";
  if (wanted === pictureWanted) return;
  if (wanted.split("?")[0] !== pictureWanted.split("?")[0]) find("#picture").removeAttribute("src");
  pictureWanted = wanted;
  if (wanted) mark(find("#picture"), "src", wanted);
}

/** @param {Kiosk | null} kiosk */
function wordsWhileWaiting(kiosk) {
  if (!kiosk) return ["One moment", "The music will be back shortly."];
  if (latest?.activity.state === "closed") return [latest.activity.title, ""];
  if (kiosk.keep === null) return ["Music from the body", "It is composed as you listen."];
  return ["Come closer", `The music of your visit is composed as you listen, and kept for ${inWords(kiosk.keep)} for you to take home.`];
}

/** @param {Kiosk | null} kiosk Null when the daemon does not answer, and then no code is shown. */
function show(kiosk) {
  const { visit = null, join = null } = kiosk ?? {};
  if (kiosk) write(find("#title"), kiosk.title);
  showCode(find("#visit"), visit);
  showCode(find("#join"), join);
  showPicture(visit);
  reveal(find("#waiting"), !visit);
  const [title, text] = wordsWhileWaiting(kiosk);
  write(find("#waiting-title"), title);
  write(find("#waiting-text"), text);
  reveal(find("#advice"), /^\w+:\/\/(127\.|localhost\b|\[::1\])/.test((visit ?? join)?.url ?? ""));
  if (!visit) return;
  write(find("#visit-text"), `Scan this to hear and save it. It is deleted after ${inWords(kiosk?.keep ?? 0)}.`);
  find("#time-left").style.setProperty("--left", String(Math.min(1, visit.shown_for / Math.max(1, visit.show - 1))));
}

/** The codes do not wait for the music's frames, which a slow screen may fall behind on. */
async function follow() {
  const text = await fetchFile("kiosk").then((file) => file?.text()).catch(() => null);
  show(text ? JSON.parse(text) : null);
  setTimeout(follow, 500);
}

/** @param {Message} message */
function hear(message) {
  if (message.type === "greeting") {
    showLogin(false);
    past = new Past();
    past.addMusic(message.music);
  } else if (message.type === "frame") {
    past.addFrame(message);
    latest = message.status;
  }
}

/** It rests after each drawing, so that a small computer has time left for the codes. */
function draw() {
  if (latest) drawRoll(past);
  setTimeout(requestAnimationFrame, 25, draw);
}

setUpLogin();
connect(hear, (needsToken) => {
  latest = null;
  showLogin(needsToken);
});
follow();
draw();
