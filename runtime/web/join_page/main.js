// The join page: a notice, the choice of a sensor, or that sensor at work.

import { Unavailable } from "../phone/sensor.js";
import { keepAwake } from "../phone/wake_lock.js";
import { connect, kept } from "./line.js";
import { ways } from "./sensors.js";

/** @import { Loss, News, Sensor } from "./line.js" */

/** @type {Record<Loss, [string, string]>} */
const notices = {
  away: ["Joining…", "The room does not answer yet. Is this phone on its Wi-Fi?"],
  closed: ["Not open now", "The music is not taking phones at the moment. This page will go on when it is."],
  expired: ["Scan the code again", "This link has expired. The room's screen always shows a fresh one."],
  full: ["The room is full", "Keep this page open, and you will get the next free place."],
};

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const video = /** @type {HTMLVideoElement} */ (find("video"));
const buttons = /** @type {HTMLButtonElement[]} */ ([...find("#choices").children]);

/** @type {News | undefined} */
let news;
/** @type {Loss | undefined} */
let loss;
/** Its `stops` are empty while it is starting. @type {{sensor: Sensor, stops: (() => void)[]} | undefined} */
let chosen;
/** What only a try has shown to be missing. @type {Map<Sensor, Unavailable>} */
const missing = new Map();

/** A screen reader speaks each change, so there is none without cause. @param {string} selector @param {string} text */
function say(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

/** @param {Sensor} sensor */
const obstacleTo = (sensor) => missing.get(sensor) ?? ways[sensor].whyNot();

/** @param {Sensor[]} sensors */
function showChoice(sensors) {
  const reasons = new Set();
  for (const button of buttons) {
    const sensor = /** @type {Sensor} */ (button.dataset.sensor);
    const obstacle = obstacleTo(sensor);
    button.hidden = !sensors.includes(sensor);
    button.disabled = Boolean(obstacle);
    button.setAttribute("aria-busy", String(sensor === chosen?.sensor));
    if (!obstacle || button.hidden || find("#failure").textContent.startsWith(obstacle.message)) continue;
    const insecure = "Browsers give their sensors only to a secure (https) page, and this room's page is not one.";
    reasons.add(obstacle.reason === "insecure" ? insecure : obstacle.message);
  }
  if (find("#obstacles").textContent === [...reasons].join("")) return;
  find("#obstacles").replaceChildren(...[...reasons].map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

/** @param {Sensor} sensor @param {News} news */
function showPlay(sensor, { heard, level, name }) {
  const isIn = heard && !loss;
  find("#play-view").dataset.sensor = sensor;
  find("#play-view").className = loss ? "away" : isIn ? "heard" : "";
  find("#emblem use").setAttribute("href", `#${sensor}-icon`);
  video.hidden = sensor !== "camera";
  find("#pad").hidden = sensor !== "taps";
  find("#reading").hidden = !isIn || !level;
  say("#state", loss ? "Reconnecting…" : isIn ? "You are in the music" : ways[sensor].waiting);
  say("#level", String(level));
  say("#unit", ways[sensor].unit);
  say("#name", `You are ${name}`);
}

function show() {
  const playing = chosen?.stops.length ? chosen.sensor : undefined;
  const view = !news || (loss && !(playing && loss === "away")) ? "notice-view" : playing ? "play-view" : "choice-view";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  if (loss) say("#notice-title", notices[loss][0]);
  if (loss) say("#notice-text", notices[loss][1]);
  if (news) showChoice(news.sensors);
  if (news && playing) showPlay(playing, news);
}

function stop() {
  for (const each of chosen?.stops ?? []) each();
  chosen = undefined;
  delete kept.sensor;
  show();
}

/** @param {Sensor} sensor @param {unknown} error */
function explain(sensor, error) {
  if (!(error instanceof Unavailable)) throw error;
  if (error.reason === "missing" && sensor !== "strap") missing.set(sensor, error); // Bluetooth can be switched on
  const other = buttons.find((button) => !button.hidden && !button.disabled && button.dataset.sensor !== sensor);
  say("#failure", `${error.message}${other ? ` You can try “${other.querySelector("b")?.textContent}” instead.` : ""}`);
}

/** @param {Sensor} sensor @param {typeof explain} onFailure */
async function start(sensor, onFailure) {
  if (chosen?.sensor === sensor) return;
  stop();
  const attempt = (chosen = { sensor, stops: /** @type {(() => void)[]} */ ([]) });
  for (const selector of ["#failure", "#screen-note"]) say(selector, "");
  say("#advice", ways[sensor].advice);
  show();
  try {
    const end = await ways[sensor].start({ video, pad: find("#pad"), advise: (advice) => say("#advice", advice) });
    if (chosen !== attempt) return end();
    // Tapping keeps a screen awake.
    attempt.stops = [end, keepAwake(({ message }) => sensor === "taps" || say("#screen-note", message))];
    kept.sensor = sensor;
    if (news) news.heard = false;
  } catch (error) {
    if (chosen !== attempt) return;
    chosen = undefined;
    onFailure(sensor, error);
  }
  show();
}

/** @param {News} latest */
function hear(latest) {
  // A phone may unload a page behind its locked screen. Bluetooth's list opens only for a press.
  const before = news ? undefined : latest.sensors.find((sensor) => sensor === kept.sensor && sensor !== "strap");
  [news, loss] = [latest, undefined];
  if (chosen && !news.sensors.includes(chosen.sensor)) stop();
  if (before) start(before, () => {});
  show();
}

for (const button of buttons) button.onclick = () => start(/** @type {Sensor} */ (button.dataset.sensor), explain);
find("#stop").onclick = stop;
connect(hear, (why) => {
  loss = why;
  why === "expired" || why === "closed" ? stop() : show();
});
