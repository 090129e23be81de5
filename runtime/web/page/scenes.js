// The scenes and the workouts.

import { send } from "./connection.js";
import { find, write } from "./dom.js";

/** @param {string} name @param {() => void} press */
function button(name, press) {
  return Object.assign(document.createElement("button"), { value: name, textContent: name || "none", onclick: press });
}

/** @param {Greeting} greeting */
export function offerScenes({ scenes, workouts }) {
  find("#scene-box").hidden = scenes.length === 0;
  find("#scenes").replaceChildren(...["", ...scenes].map((name) => button(name, () => send({ set: "scene", value: name }))));
  find("#workout-box").hidden = workouts.length === 0;
  find("#workouts").replaceChildren(...["", ...workouts].map((name) => button(name, () => send({ workout: name || false }))));
}

/** @param {Workout} workout */
function describe({ phase, number, phases, left, paused, cadence, zone }) {
  const seconds = Math.ceil(left);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const target = cadence ? `${cadence} steps/min` : zone && `${zone[0]}–${zone[1]} bpm`;
  return [`${number} of ${phases}`, phase, target, `${clock} left`, paused && "paused"].filter(Boolean).join(" · ");
}

/** @param {Status} status */
export function showScenes({ scene, controls, workout }) {
  for (const choice of find("#scenes").querySelectorAll("button")) {
    choice.ariaPressed = String(choice.value === scene);
    choice.classList.toggle("next", choice.value === controls.scene.value && choice.value !== scene);
  }
  for (const choice of find("#workouts").querySelectorAll("button")) {
    choice.ariaPressed = String(choice.value === (workout?.name ?? ""));
  }
  write(find("#phase"), workout ? describe(workout) : "");
}
