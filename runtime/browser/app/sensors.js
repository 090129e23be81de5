// Which of the device's sensors feeds which input.

import { find, notify, reveal } from "../../web/page/dom.js";
import { startCamera, whyNoCamera } from "../../web/phone/camera.js";
import { startMotion, whyNoMotion } from "../../web/phone/motion.js";
import { startStrap, whyNoStrap } from "../../web/phone/strap.js";
import { keepAwake } from "../../web/phone/wake_lock.js";
import { hear } from "./player.js";

/** @import { Stop } from "../../web/phone/sensor.js" */

/** @typedef {{sensor: Sensor, inputs: string[], note: string, stop?: Stop}} Feed `stop` is set once it has started. */
/**
 * @typedef {object} Sensor
 * @property {string} label Of the button that starts it.
 * @property {string[]} kinds
 * @property {() => Error | null} whyNot
 * @property {(tell: (time: number, reading: number[] | Uint8Array) => void, feed: Feed) => Promise<Stop>} start
 */

/** Milliseconds by which the sound is later than the browser knows. Steps are dated back by as much. */
export const earphones = { delay: 0 };

/** @type {Record<"motion" | "camera" | "strap", Sensor>} */
export const sensors = {
  motion: {
    label: "Use motion",
    kinds: ["accel"],
    whyNot: whyNoMotion,
    start: (tell) => startMotion((time, ...axes) => tell(time - earphones.delay, axes)),
  },
  camera: {
    label: "Use the camera",
    kinds: ["ppg"],
    whyNot: whyNoCamera,
    start: (tell, feed) =>
      startCamera((time, brightness) => tell(time, [brightness]), /** @type {HTMLVideoElement} */ (find("video")), (lit) => {
        feed.note = lit ? "" : "There is no torch here, so sit by a bright lamp.";
      }),
  },
  strap: {
    label: "Connect a strap",
    kinds: ["heart_rate", "rr"],
    whyNot: whyNoStrap,
    start: (tell, feed) => startStrap(tell, (connected, name) => (feed.note = connected ? name : `Looking for ${name}…`)),
  },
};

/** @type {Set<Feed>} */
const feeds = new Set();
/** @type {Stop | undefined} */
let letSleep;

export const sensorFor = (/** @type {string} */ kind) => Object.values(sensors).find(({ kinds }) => kinds.includes(kind));
export const feedOf = (/** @type {string} */ input) => [...feeds].find(({ inputs }) => inputs.includes(input));
export const anyFeed = () => feeds.size > 0;

/** A locked phone stops its motion sensor and camera, and a browser its Bluetooth soon after. */
function followFeeds() {
  reveal(find("video"), [...feeds].some(({ sensor }) => sensor === sensors.camera));
  if ([...feeds].some(({ stop }) => stop)) {
    letSleep ??= keepAwake(({ message }) => notify(message));
  } else {
    letSleep?.();
    letSleep = undefined;
  }
}

/** @param {(feed: Feed) => boolean} which */
export function disconnect(which = () => true) {
  for (const feed of [...feeds].filter(which)) {
    feeds.delete(feed);
    feed.stop?.();
  }
  followFeeds();
}

/**
 * Call it in a press. It rejects with Unavailable, and resolves with false if it was given up meanwhile.
 * @param {Sensor} sensor @param {string[]} inputs
 */
export async function connect(sensor, inputs) {
  // There is one camera and one motion sensor, but there may be many straps.
  disconnect((feed) => feed.inputs.some((input) => inputs.includes(input)) || (feed.sensor === sensor && sensor !== sensors.strap));
  /** @type {Feed} */
  const feed = { sensor, inputs, note: "" };
  feeds.add(feed);
  followFeeds();
  try {
    feed.stop = await sensor.start((time, reading) => feed.inputs.forEach((input) => hear(input, time, reading)), feed);
    if (!feeds.has(feed)) feed.stop();
    return feeds.has(feed);
  } catch (error) {
    if (feeds.delete(feed)) throw error;
    return false;
  } finally {
    followFeeds();
  }
}
