// Web MIDI out. Each message is sent early, with the time at which its sound is heard.

import { field, find, onPress, reveal, write } from "../../web/page/dom.js";
import { offer } from "../../web/page/options.js";
import { ask } from "./player.js";

const instead = "Save MIDI gives you the last ten minutes as a file.";
const [sustain, allNotesOff, stopClock] = [64, 123, 0xfc];

/** @type {MIDIAccess | undefined} */
let access;
/** @type {MIDIOutput | undefined} */
let port;
/** The id of the one that was chosen. It is taken up again when it is plugged back in. */
let wanted = "";
let isUsed = false;
/** When the last message that has gone ahead is due. */
let furthest = 0;
/** Each is 128 × channel + pitch. @type {Set<number>} */
const sounding = new Set();

/** @param {number[]} bytes @param {number} time */
export function sendMidi(bytes, time) {
  furthest = Math.max(furthest, time);
  const [type, note] = [bytes[0] & 0xf0, 128 * (bytes[0] & 15) + bytes[1]];
  if (type === 0x90) sounding.add(note);
  if (type === 0x80) sounding.delete(note);
  if (port?.state === "connected") port.send(bytes, Math.max(0, time));
}

/** After all that has gone ahead. Some instruments ignore All Notes Off, so each note is ended too. */
export function silenceMidi() {
  const time = furthest + 1;
  for (const note of [...sounding]) sendMidi([0x80 | (note >> 7), note & 127, 64], time);
  for (let channel = 0; channel < 16; ++channel) {
    for (const controller of [sustain, allNotesOff]) sendMidi([0xb0 | channel, controller, 0], time);
  }
  if (field("#clock").checked) sendMidi([stopClock], time);
}

/** @param {boolean} isNewPort */
export const routeMidi = (isNewPort) => ask("routeMidi", Boolean(port), field("#clock").checked, isNewPort && Boolean(port));

function followPorts() {
  const ports = [...(access?.outputs.values() ?? [])].filter(({ state }) => state === "connected");
  const found = ports.find(({ id }) => id === wanted);
  offer(find("#ports"), [["", [["", "No port"], ...ports.map(({ id, name }) => /** @type {[string, string]} */ ([id, name ?? id]))]]]);
  field("#ports").value = found?.id ?? "";
  const none = "There is no MIDI port. To reach a DAW, switch on the IAC Driver on a Mac, or install loopMIDI on Windows.";
  write(find("#midi-note"), wanted && !found ? "That port has gone. It will be used again when it is back." : ports.length > 0 ? "" : none);
  const next = isUsed ? found : undefined;
  if (next === port) return;
  silenceMidi();
  port = next;
  if (isUsed) routeMidi(true);
}

async function findPorts() {
  if (!navigator.requestMIDIAccess) return write(find("#midi-note"), `This browser has no MIDI. Chrome and Edge have. ${instead}`);
  try {
    access = await navigator.requestMIDIAccess();
  } catch {
    return write(find("#midi-note"), `MIDI was not allowed, or this system has none. You can allow it in the browser's settings for this page. ${instead}`);
  }
  reveal(find("#find-ports"), false);
  reveal(find("#port-box"), true);
  access.onstatechange = followPorts;
  followPorts();
}

/** The port stays chosen from one performance to the next. @param {boolean} used */
export function useMidi(used) {
  isUsed = used;
  if (access) followPorts();
}

export function setUpMidi() {
  onPress(find("#find-ports"), findPorts);
  find("#ports").onchange = () => ((wanted = field("#ports").value), followPorts());
  find("#clock").onchange = () => routeMidi(false);
  addEventListener("pagehide", silenceMidi);
}
