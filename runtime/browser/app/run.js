// Run: the phone's own motion puts the beat under the foot.

import { send } from "../../web/page/commands.js";
import { clockFace, field, find, showChoices, write } from "../../web/page/dom.js";
import { setUpSlider } from "../../web/page/slider.js";
import { advise, dismiss } from "./advice.js";
import { moveDial, showDial } from "./dial.js";
import { configure, heardTime, start } from "./player.js";
import { connect, earphones, sensors } from "./sensors.js";
import { shippedConfiguration, standIn } from "./shipped_configuration.js";
import { keep, recall } from "./storage.js";

const styles = ["dance", "band", "ambient"];

const play = async (/** @type {StandIn} */ who) => configure(await shippedConfiguration("run.toml"), "run.toml", who);

/** @param {number} delay */
function setDelay(delay) {
  field("#delay input").valueAsNumber = earphones.delay = delay;
  write(find("#delay .number"), `${delay} ms`);
}

export function setUpRun() {
  setDelay(Number(recall("delay")) || 0);
  setUpSlider(find("#delay"), (delay) => (setDelay(delay), keep("delay", String(delay))));
}

/** @param {Promise<boolean>} started Of the music. @param {boolean} isSimulated */
async function useMotion(started, isSimulated) {
  advise("");
  try {
    if ((await connect(sensors.motion, ["steps"])) && isSimulated) await play(standIn.nobody);
  } catch (error) {
    if (!(await started)) return;
    advise(`${/** @type {Error} */ (error).message} A simulated runner plays instead: it rests, walks and then runs.`, [dismiss]);
    if (!isSimulated) await play(standIn.exercising);
  }
}

/** @param {Status} status @param {Input} steps */
function stateOf({ activity, locked }, { simulated, signals, health }) {
  if (activity.state === "paused") return "Paused";
  if (activity.state === "coasting") return "The beat goes on";
  if (health === "good" && signals.cadence) return locked ? "In step" : "Finding your step";
  return simulated ? "About to set off" : "Start moving";
}

/** @type {Mode} */
export const run = {
  async begin() {
    const started = start(() => play(standIn.nobody));
    await Promise.all([started, useMotion(started, false)]);
  },

  feed({ name, kind, simulated }) {
    if (kind === "accel") return useMotion(Promise.resolve(true), simulated);
    connect(sensors.strap, [name]).catch(({ message }) => advise(`${message} Your steps alone are enough to run by.`, [dismiss]));
  },

  shows: () => true,

  show(status) {
    const [steps, strap] = status.inputs;
    const cadence = steps.health === "good" ? steps.signals.cadence : null;
    showDial(cadence, steps.simulated ? "simulated steps a minute" : "steps a minute", stateOf(status, steps));
    write(find("#run-time"), clockFace(status.now));
    write(find("#run-tempo"), status.tempo.toFixed(0));
    write(find("#run-heart"), (strap.health === "good" && strap.signals.heart_rate?.toFixed(0)) || "–");
    write(find("#pocket-figure"), `${clockFace(status.now)} · ${cadence?.toFixed(0) ?? "–"}`);
    showChoices(find("#run-styles"), styles, status.controls.style.value, String, (value) => send({ set: "style", value }));
  },

  draw({ now, quarters, tempo, sounding }) {
    const beats = quarters + ((heardTime() - earphones.delay / 1000 - now) * tempo) / 60;
    const pulse = sounding && beats >= 0 ? (1 - (beats % 1)) ** 2 : 0;
    moveDial(0.45 + 0.55 * pulse, pulse);
  },
};
