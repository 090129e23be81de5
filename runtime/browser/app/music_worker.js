// Listens and composes, a little ahead of the audio worklet. The worklet's ticks are its only clock, so the music
// goes on while the page is hidden or busy.

import { Core } from "./core.js";
import { downloadCore } from "./download.js";

/** Seconds ahead of the sound. A short lead follows the feet better. It grows on a device that cuts it fine, and shrinks again very slowly. */
const leastLead = 0.12;
const mostLead = 0.6;
const leastMargin = 0.05;
/** Seconds that are composed before a user's model is read, which holds this thread up. */
const leadForReading = 1.5;
/** Seconds between the frames for a page that is drawn, and for one that is not. */
const frameGaps = { drawn: 0.09, dark: 0.9 };

/** @type {Core} */
let core;
/** To the worklet, while something plays. @type {MessagePort | undefined} */
let sound;
let [lead, horizon, shownAt] = [leastLead, 0, 0];
let sendsMidi = false;
let frameGap = frameGaps.drawn;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const tell = (/** @type {News} */ news) => postMessage(news);

/** Throws the core's own words. @param {string} name @param {(number | boolean | string | Uint8Array)[]} values */
function call(name, ...values) {
  const { succeeded, answer } = core.call(name, ...values.map((value) => (typeof value === "string" ? encoder.encode(value) : value)));
  if (!succeeded) throw new Error(decoder.decode(answer));
  return answer;
}

/** @param {Bytes} events */
function handOver(events) {
  sound?.postMessage(/** @type {Packet} */ ({ events, horizon }));
  const midi = call("take_midi");
  if (sendsMidi && midi.length > 0) tell({ midi: new Float64Array(midi.buffer) });
}

/** @param {number} time */
function advance(time) {
  if (time <= horizon) return;
  horizon = time;
  const date = new Date();
  handOver(call("advance", horizon, date.getTime() / 1000 - 60 * date.getTimezoneOffset()));
  if (horizon - shownAt < frameGap) return;
  shownAt = horizon;
  tell({ frame: decoder.decode(call("take_frame")) });
}

/** @param {MessageEvent<Tick>} event */
function onTick({ data: { time, margin } }) {
  lead = margin < leastMargin ? Math.min(mostLead, lead + 0.02) : Math.max(leastLead, lead - 0.00002);
  try {
    advance(time + lead);
  } catch (error) {
    sound?.close();
    tell({ failure: /** @type {Error} */ (error).message });
  }
}

/** What the page may ask. Times are seconds of music. */
export const verbs = {
  /** Answers with the module, for the worklet. */
  async load() {
    const files = await downloadCore((loaded) => tell({ loaded }));
    const module = /** @type {Bytes} */ (files.get("core.wasm"));
    core = new Core(await WebAssembly.compile(module));
    for (const [name, bytes] of files) if (bytes !== module) call("add_file", name, bytes, true);
    call("prepare");
    return module;
  },

  /** @param {string} name @param {Bytes} bytes */
  addFile(name, bytes) {
    if (sound && name.endsWith(".safetensors")) advance(horizon + leadForReading);
    call("add_file", name, bytes, false);
  },

  /** @param {string} text @param {string} name @param {StandIn} standIn @returns {Opened} */
  configure(text, name, standIn) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    return JSON.parse(decoder.decode(call("configure", text, name, standIn, seed)));
  },

  /** After `configure`. @param {MessagePort} port */
  play(port) {
    sound = port;
    sound.onmessage = onTick;
    horizon = shownAt = 0;
    advance(lead);
  },

  stop() {
    if (sound) handOver(call("finish"));
    sound?.close();
    sound = undefined;
    sendsMidi = false;
    call("forget");
  },

  /** @param {Heard[]} readings */
  hear(readings) {
    for (const [input, time, values] of sound ? readings : []) {
      if (Array.isArray(values)) call("hear", input, time, values.length, values[0], values[1] ?? 0, values[2] ?? 0);
      else call("hear_strap", input, time, values);
    }
  },

  /** @param {boolean} isDrawn */
  setDrawn: (isDrawn) => void (frameGap = isDrawn ? frameGaps.drawn : frameGaps.dark),
  /** @param {Command} command */
  command: (command) => void call("command", JSON.stringify(command)),
  midiFile: () => call("midi_file"),

  /** @param {boolean} sent @param {boolean} withClock @param {boolean} isNewPort */
  routeMidi(sent, withClock, isNewPort) {
    sendsMidi = sent;
    call("route_midi", sent && withClock, isNewPort);
  },
};

/** @param {MessageEvent<{id?: number, verb: keyof verbs, values: unknown[]}>} event */
onmessage = async ({ data: { id, verb, values } }) => {
  try {
    const answer = await Reflect.apply(verbs[verb], verbs, values);
    if (id) tell({ id, answer });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    tell(id ? { id, refusal: message } : { failure: message });
  }
};
