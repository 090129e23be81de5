// Each input's state, a group's members, and what arrives unused.

import { shortNumber, find, mark, onPress, reveal, showRows, write } from "./dom.js";
import { edit } from "./draft.js";
import { showRehearsal } from "./rehearsal.js";

/** @import { Past } from "./past.js" */

/** @type {Record<string, string>} */
const units = {
  heart_rate: "bpm", hrv: "ms HRV", cadence: "steps/min", motion: "m/s²", breath_rate: "breaths/min",
  power: "W", speed: "m/s", distance: "m", breath_wave: "depth",
};
const healthWords = { waiting: "waiting", good: "live", doubted: "unclear", lost: "lost" };

/** @param {string} kind @param {string} signal @param {number | null} value */
function withUnit(kind, signal, value) {
  const unit = kind === "cadence" && signal === "cadence" ? "a minute" : (units[signal] ?? signal);
  return `${value === 0 ? 0 : shortNumber(value)}\u00a0${unit}`;
}

/** @param {Person[]} people */
function headCount(people) {
  const count = (/** @type {Person["state"]} */ state) => people.filter((person) => person.state === state).length;
  const [unclear, left] = [count("unclear"), count("left")];
  return [`${count("in")} in`, unclear && `${unclear} with no reading`, left && `${left} left`].filter(Boolean);
}

/** @param {Input} input @param {Person[]} people */
function facts({ kind, quality, age, device, health, members }, people) {
  const parts = [kind.replace("_", " "), ...(members === undefined ? [`quality ${Math.round(100 * quality)}%`] : headCount(people))];
  if (age !== null && age >= 3) parts.push(`last good ${age.toFixed(0)} s ago`);
  if (device?.lost) parts.push(`${device.lost} lost`);
  if (device?.bad) parts.push(`${device.bad} unreadable`);
  if (device && health !== "good") parts.push(device.state);
  return parts.join(" · ");
}

/** The list that each row shows. @type {WeakMap<Element, Person[]>} */
const shownPeople = new WeakMap();

/** @param {HTMLElement} list @param {Person[]} people */
function showPeople(list, people) {
  if (shownPeople.get(list) === people) return;
  shownPeople.set(list, people);
  showRows(list, "#person-row", people, ({ name }) => name, (row, { name, state, value }) => {
    mark(row, "data-state", state);
    mark(row, "title", name);
    write(row.children[0], name);
    write(row.children[1], state === "in" ? shortNumber(value) : state === "left" ? "left" : "no reading");
  });
}

/** @param {Status} status @param {Past} past */
export function showInputs({ inputs, unused, streams, draft, join_link }, past) {
  mark(find("#inputs"), "data-empty", streams ? "Each personal stream has its own inputs." : "No inputs are configured.");
  showRows(find("#inputs"), "#input-row", inputs, ({ name }) => name, (row, input, isNew) => {
    const recording = draft?.recordings.find((kept) => kept.input === input.name);
    const people = (input.members !== undefined && past.people.get(input.name)) || [];
    const state = input.simulated ? "simulated" : input.health === "good" || !input.note ? healthWords[input.health] : "";
    mark(row, "data-health", input.simulated ? "simulated" : input.health);
    write(find(".name", row), input.name);
    write(find(".tag", row), [recording?.state === "replaying" ? "replayed" : state, input.note].filter(Boolean).join(", "));
    const signals = Object.entries(input.health === "good" ? input.signals : {});
    write(find(".signals", row), signals.map((signal) => withUnit(input.kind, ...signal)).join(" · "));
    write(find(".facts", row), facts(input, people));
    showPeople(find(".people", row), people);
    showRehearsal(row, input, recording, isNew);
  });
  reveal(find("#join"), join_link);
  mark(find("#join a"), "href", join_link ?? "");
  write(find("#join a"), join_link ?? "");
  reveal(find("#unused-box"), unused.length > 0);
  showRows(find("#unused"), "#unused-row", unused, ({ source, what }) => `${source} ${what}`, (row, arrival, isNew) => {
    const adopt = find(".adopt", row);
    if (isNew) onPress(adopt, () => edit({ edit: "adopt", name: arrival.what, from: arrival.source }));
    mark(adopt, "aria-label", `Adopt ${arrival.what}`);
    reveal(adopt, draft && arrival.configuration);
    write(find(".what", row), arrival.what);
    write(find(".latest", row), arrival.latest);
    write(find(".why", row), `${arrival.count} from ${arrival.source}: ${arrival.why}`);
    write(find("pre", row), arrival.configuration);
  });
}
