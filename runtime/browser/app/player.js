// The page's side of the worker and the audio worklet. No other module knows that they exist.

import { SoundClock } from "./sound_clock.js";

/** @typedef {typeof import("./music_worker.js").verbs} Verbs */

/** Milliseconds for which the last notes ring after Stop. */
const ringing = 700;
/** Milliseconds in which the sound should have started. */
const patience = 4000;
/** Samples that go to the worker together. Waking it costs more than they do. */
const motionBatch = 3;

export const listeners = {
  /** @type {(share: number) => void} */ loaded() {},
  /** @type {(opened: Opened) => void} */ opened() {},
  /** When its music is heard, with the configuration that it was made by. @type {(frame: Frame, opened: Opened) => void} */
  frame() {},
  /** @type {(bytes: number[], time: number) => void} */ midi() {},
  /** @type {(interrupted: boolean) => void} */ interrupted() {},
  /** @type {(why: string) => void} */ failure() {},
};

/** @type {Worker} */
let worker;
/** @type {Promise<Bytes>} */
let module;
/** @type {{context: AudioContext, clock: SoundClock, volume: GainNode} | undefined} */
let playing;
/** @type {Map<number, {resolve: (answer: any) => void, reject: (error: Error) => void}>} */
const questions = new Map();
let lastId = 0;
/** @type {Heard[]} */
const unsent = [];
/** @type {number[]} */
const unsentMidi = [];
/** @type {Opened} */
let opened;

/**
 * Rejects with the core's own words.
 * @template {keyof Verbs} Verb @param {Verb} verb @param {Parameters<Verbs[Verb]>} values
 * @returns {Promise<Awaited<ReturnType<Verbs[Verb]>>>}
 */
export function ask(verb, ...values) {
  worker.postMessage({ id: ++lastId, verb, values }, values.filter((value) => value instanceof MessagePort));
  return new Promise((resolve, reject) => questions.set(lastId, { resolve, reject }));
}

/** Messages wait until the sound has begun, as only that gives them their times. @param {SoundClock} clock */
function sendMidi(clock) {
  while (unsentMidi.length > 0 && !Number.isNaN(clock.pageTime(0))) {
    const [time, size, ...bytes] = unsentMidi.splice(0, 5);
    listeners.midi(bytes.slice(0, size), clock.pageTime(time));
  }
}

/** @param {MessageEvent<News>} event */
function onNews({ data: news }) {
  const own = playing;
  if ("id" in news) {
    const question = questions.get(news.id);
    questions.delete(news.id);
    if (news.refusal === undefined) question?.resolve(news.answer);
    else question?.reject(new Error(news.refusal));
  } else if ("loaded" in news) {
    listeners.loaded(news.loaded);
  } else if ("failure" in news) {
    listeners.failure(news.failure);
  } else if (own && "midi" in news) {
    unsentMidi.push(...news.midi);
  } else if (own && "frame" in news) {
    /** @type {Frame} */
    const frame = JSON.parse(news.frame);
    const madeBy = opened;
    setTimeout(() => playing === own && listeners.frame(frame, madeBy), own.clock.pageTime(frame.status.now) - performance.now());
  }
  if (own) sendMidi(own.clock);
}

/** Resolves once a press can start the music at once. */
export function load() {
  worker = new Worker(new URL("music_worker.js", import.meta.url), { type: "module" });
  worker.onmessage = onNews;
  worker.onerror = ({ message }) => {
    for (const { reject } of questions.values()) reject(new Error(message ?? "a script did not load"));
  };
  // A call or another app leaves the context interrupted, and a phone may only let a touch resume it.
  for (const event of ["visibilitychange", "click"]) document.addEventListener(event, resume);
  return (module = ask("load"));
}

function resume() {
  if (playing && playing.context.state !== "running") playing.context.resume().catch(() => {});
}

/** Changes what plays. Rejects for a mistake, and then nothing has changed. @type {(...values: Parameters<Verbs["configure"]>) => Promise<void>} */
export async function configure(...values) {
  if (!playing) return;
  opened = await ask("configure", ...values);
  listeners.opened(opened);
}

/**
 * Call it in a press. It resolves with false if it was stopped meanwhile.
 * @param {() => Promise<void>} begin Calls `configure`.
 */
export async function start(begin) {
  // Without this, an iPhone's silent switch mutes the page.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  const context = new AudioContext({ latencyHint: "playback" });
  const own = (playing = { context, clock: new SoundClock(context), volume: new GainNode(context) });
  const followState = () => playing === own && (listeners.interrupted(context.state !== "running"), resume());
  context.onstatechange = followState;
  setTimeout(followState, patience); // with no device to play on, the state never changes
  resume();
  try {
    const [processorOptions] = await Promise.all([module, context.audioWorklet.addModule(new URL("sound_worklet.js", import.meta.url))]);
    if (playing !== own) return false;
    const sound = new AudioWorkletNode(context, "sound", { numberOfInputs: 0, outputChannelCount: [2], processorOptions });
    sound.port.onmessage = ({ data }) => (own.clock.origin = data);
    sound.onprocessorerror = () => listeners.failure("the synthesiser has stopped");
    sound.connect(own.volume).connect(context.destination);
    await begin();
    if (playing !== own) return false;
    const { port1, port2 } = new MessageChannel();
    sound.port.postMessage(null, [port1]);
    await ask("play", port2);
  } catch (error) {
    if (playing === own) throw error;
  }
  return playing === own;
}

export function stop() {
  if (!playing) return;
  const { context, volume } = playing;
  playing = undefined;
  unsent.length = unsentMidi.length = 0;
  volume.gain.setTargetAtTime(0, context.currentTime, ringing / 6000);
  setTimeout(() => context.close(), ringing);
  // The worker must hear of it before a next start, which also waits for the module.
  module.then(() => ask("stop")).catch(() => {});
}

/** @param {boolean} heard */
export function setSound(heard) {
  playing?.volume.gain.setTargetAtTime(Number(heard), playing.context.currentTime, 0.02);
}

/** The seconds of music that have been heard, or NaN. */
export const heardTime = () => playing?.clock.musicTime(performance.now()) ?? NaN;

/** @param {string} input @param {number} time As `performance.now()` gives. @param {Heard[2]} values */
export function hear(input, time, values) {
  const seconds = playing?.clock.musicTime(time) ?? NaN;
  if (!(seconds >= 0)) return;
  unsent.push([input, seconds, values]);
  // Only motion waits: the next sample is sure to come, and a step's beat is foreseen anyway.
  if (Array.isArray(values) && values.length === 3 && unsent.length < motionBatch) return;
  worker.postMessage({ verb: "hear", values: [unsent.splice(0)] });
}
