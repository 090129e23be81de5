// The four ways to take part: how each starts, and what the page says meanwhile.

import { startCamera, whyNoCamera } from "../phone/camera.js";
import { startMotion, whyNoMotion } from "../phone/motion.js";
import { startStrap, whyNoStrap } from "../phone/strap.js";
import { send } from "./line.js";

/** @import { Stop, Unavailable } from "../phone/sensor.js" */

/**
 * @typedef {object} Stage Where a sensor shows itself.
 * @property {HTMLVideoElement} video
 * @property {HTMLElement} pad
 * @property {(advice: string) => void} advise
 *
 * @typedef {object} Way
 * @property {() => Unavailable | null} whyNot
 * @property {(stage: Stage) => Promise<Stop>} start
 * @property {string} waiting The headline until the room believes its readings.
 * @property {string} advice
 * @property {string} unit
 */

/** @param {Stage} stage */
async function startTaps({ pad }) {
  /** @param {Event} event */
  const tap = (event) => {
    send("taps", event.timeStamp, 1);
    pad.animate({ opacity: [0.45, 1] }, 220);
  };
  pad.onpointerdown = tap;
  pad.onkeydown = (event) => void ((event.key === " " || event.key === "Enter") && !event.repeat && tap(event));
  pad.oncontextmenu = () => false;
  return () => void (pad.onpointerdown = pad.onkeydown = null);
}

const cameraAdvice = "Cover the camera on the back with a fingertip, lightly, and keep still.";
const strapAdvice = "Wear the strap snugly. Damp skin helps.";

/** @type {Record<import("./line.js").Sensor, Way>} */
export const ways = {
  motion: {
    whyNot: whyNoMotion,
    start: () => startMotion((...row) => send("motion", ...row)),
    waiting: "Start moving",
    advice: "Walk, run or dance with the phone in your hand. Leave its screen on.",
    unit: "steps a minute",
  },
  camera: {
    whyNot: whyNoCamera,
    start: ({ video, advise }) =>
      startCamera((...row) => send("camera", ...row), video, (lit) => lit || advise(`${cameraAdvice} Hold it near a lamp.`)),
    waiting: "Finding your pulse…",
    advice: cameraAdvice,
    unit: "beats a minute",
  },
  taps: { whyNot: () => null, start: startTaps, waiting: "Tap the circle", advice: "Play any rhythm, and listen for it in the room.", unit: "" },
  strap: {
    whyNot: whyNoStrap,
    start: ({ advise }) =>
      startStrap(
        (time, bytes) => send("strap", time, ...bytes),
        (connected, name) => advise(connected ? strapAdvice : `${name} is out of reach. It will be picked up again.`),
      ),
    waiting: "Finding your pulse…",
    advice: strapAdvice,
    unit: "beats a minute",
  },
};
