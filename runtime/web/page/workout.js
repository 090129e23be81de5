// The workout, large enough for a phone at arm's length. No button ever takes another's place.

import { send } from "./commands.js";
import { shortNumber, clockFace, enable, find, mark, onPress, reveal, showChoices, write } from "./dom.js";

let paused = false;

/** The phase's target, and the first live reading to hold against it. @param {Workout} workout @param {Input[]} inputs */
function describe({ number, phases, cadence, zone, power }, inputs) {
  const signal = cadence ? "cadence" : power ? "power" : "heart_rate";
  const reading = inputs.find((input) => input.health === "good" && signal in input.signals)?.signals[signal];
  const target = cadence ? `${cadence} steps/min` : power ? `${power[0]}–${power[1]} W` : zone && `${zone[0]}–${zone[1]} bpm`;
  return [`${number} of ${phases}`, target, target && reading && `now ${shortNumber(reading)}`].filter(Boolean).join(" · ");
}

/** @param {Status} status @param {Setup} setup */
export function showWorkout({ workout, inputs }, { workouts }) {
  reveal(find("#workout"), workouts.length > 0);
  paused = Boolean(workout?.paused);
  write(find("#phase-name"), workout ? `${workout.phase || workout.name}${paused ? ", paused" : ""}` : "No workout");
  write(find("#phase-facts"), workout ? describe(workout, inputs) : "Start one below");
  write(find("#countdown"), workout ? clockFace(Math.ceil(workout.left)) : "–:––");
  write(find("#workout-pause"), paused ? "Resume" : "Pause");
  mark(find("#workout-pause"), "aria-label", `${paused ? "Resume" : "Pause"} the workout`);
  const label = (/** @type {string} */ name) => (name === workout?.name ? `${name} is running` : `Start ${name}`);
  showChoices(find("#workouts"), workouts, workout?.name, label, (name) => send({ workout: name }));
  for (const button of find("#workouts").children) enable(button, !workout);
  for (const button of find("#workout-actions").children) enable(button, workout);
}

export function setUpWorkout() {
  onPress(find("#workout-pause"), () => send({ pause_workout: !paused }));
  onPress(find("#workout-next"), () => send({ next_phase: true }));
  onPress(find("#workout-stop"), () => send({ workout: false }));
}
