// Plays the daemon's stream of samples: 48 kHz, 16 bits, left and right.

import { openSocket } from "./connection.js";
import { find, notify, write } from "./dom.js";

const sampleRate = 48_000;
/** Seconds of sound kept in hand against a jittery network, and the most that may pile up. */
const cushion = 0.15;
const longestQueue = 0.8;

/** @type {AudioContext | undefined} */
let audio;
/** @type {WebSocket | undefined} */
let socket;

/** @param {AudioContext} context */
function tuneIn(context) {
  let next = 0; // where the next block begins, in frames, so that blocks meet exactly
  socket = openSocket("listen");
  socket.binaryType = "arraybuffer";
  socket.onclose = () => setTimeout(() => audio === context && tuneIn(context), 1000);
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") {
      toggle();
      return notify(data);
    }
    const ahead = next / sampleRate - context.currentTime;
    if (ahead > longestQueue) return;
    if (ahead <= 0) next = Math.round((context.currentTime + cushion) * sampleRate);
    const samples = new Int16Array(data);
    const buffer = context.createBuffer(2, samples.length / 2, sampleRate);
    for (const side of [0, 1]) {
      const wave = buffer.getChannelData(side);
      for (let frame = 0; frame < wave.length; ++frame) wave[frame] = samples[2 * frame + side] / 32768;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(next / sampleRate);
    next += buffer.length;
  };
}

function toggle() {
  socket?.close();
  audio?.close();
  audio = audio ? undefined : new AudioContext({ sampleRate, latencyHint: "playback" });
  if (audio) tuneIn(audio);
  find("#listen").ariaPressed = String(Boolean(audio));
  write(find("#listen"), audio ? "Listening" : "Listen");
}

export function setUpListening() {
  find("#listen").onclick = toggle;
}
