// Breathe: a fingertip on the camera, or a strap, gives calm music and the listener's own heartbeat.

import { advise } from "./advice.js";
import { moveDial, showDial } from "./dial.js";
import { configure, start } from "./player.js";
import { anyFeed, connect, disconnect, feedOf, sensors } from "./sensors.js";
import { shippedConfiguration, standIn } from "./shipped_configuration.js";

/** @import { Sensor } from "./sensors.js" */

/** Seconds: six breaths a minute. */
const [breathIn, breathOut] = [4, 6];
/** Of the voices in breathe.toml, from 0. */
const heartChannels = [6, 7];

let isSimulated = true;
let started = Promise.resolve(false);

/** @param {boolean} simulated */
async function play(simulated) {
  isSimulated = simulated;
  await configure(await shippedConfiguration("breathe.toml"), "breathe.toml", simulated ? standIn.resting : standIn.nobody);
}

/** Offers the sensors that this browser has. @param {string} text @param {Sensor[]} best */
function offer(text, best) {
  const usable = best.filter((sensor) => !sensor.whyNot());
  advise(text, [...usable.map((sensor) => /** @type {import("./advice.js").Offer} */ ([sensor.label, () => use(sensor)])), ["Just listen", () => advise("")]]);
}

/** Either sensor, and never both: two heartbeats would sound. @param {Sensor} sensor */
async function use(sensor) {
  const isCamera = sensor === sensors.camera;
  advise("");
  try {
    if (!(await connect(sensor, isCamera ? ["finger"] : ["strap", "beats"]))) return;
    disconnect((feed) => feed.sensor !== sensor);
    if ((await started) && isSimulated) await play(false);
  } catch (error) {
    const { message, reason } = /** @type {import("../../web/phone/sensor.js").Unavailable} */ (error);
    const other = isCamera ? sensors.strap : sensors.camera;
    const instead = anyFeed() ? "" : isSimulated ? " A simulated heart plays meanwhile." : " The music goes on without a heartbeat.";
    offer(message + instead, reason === "missing" ? [other] : [other, sensor]);
  }
}

/** @param {number} time From 0, breathed out, to 1. */
function breathAt(time) {
  const into = time % (breathIn + breathOut);
  const share = into < breathIn ? into / breathIn : 1 - (into - breathIn) / breathOut;
  return { rising: into < breathIn, depth: (1 - Math.cos(Math.PI * share)) / 2 };
}

/** @type {Mode} */
export const breathe = {
  async begin() {
    started = start(() => play(true));
    offer("To hear your own heart, rest a fingertip over the rear camera and its light, or wear a strap. Until then, a simulated one plays.", [sensors.camera, sensors.strap]);
    await started;
  },

  feed: ({ kind }) => use(kind === "ppg" ? sensors.camera : sensors.strap),

  shows: ({ name }) => name !== "beats",

  show({ inputs, now, activity }) {
    const heart = inputs.find(({ name, health, simulated }) => health === "good" && (simulated || feedOf(name)));
    const unit = heart?.simulated ? "simulated beats a minute" : heart || !anyFeed() ? "beats a minute" : "finding your pulse";
    showDial(heart?.signals.heart_rate, unit, activity.state === "paused" ? "Paused" : breathAt(now).rising ? "Breathe in" : "Breathe out");
  },

  draw(_status, past) {
    const beat = past.notes.filter(({ channel }) => heartChannels.includes(channel)).at(-1);
    moveDial(breathAt(past.now()).depth, beat ? Math.exp(-6 * Math.abs(past.now() - beat.start)) : 0);
  },
};
