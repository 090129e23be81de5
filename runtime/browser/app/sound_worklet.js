// The synthesiser, on the browser's audio thread. It places each event on its own frame, and is the music's clock.

import { Core } from "./core.js";

/** Seconds between the ticks that make the worker compose. */
const tickGap = 0.03;

class Sound extends AudioWorkletProcessor {
  #core;
  /** @type {MessagePort | undefined} */
  #worker;
  #samples = new Float32Array();
  #sides = [this.#samples, this.#samples];
  #address = 0;
  #frames = 0;
  #horizon = 0;
  #margin = Infinity;
  #tickedAt = 0;
  #origin = NaN;

  /** @param {{processorOptions: Bytes}} options */
  constructor({ processorOptions }) {
    super();
    this.#core = new Core(new WebAssembly.Module(processorOptions));
    this.#call("begin_sound", sampleRate);
    this.port.onmessage = ({ ports: [worker] }) => {
      this.#worker = worker;
      worker.onmessage = (/** @type {MessageEvent<Packet>} */ { data }) => {
        if (data.events.length > 0) this.#call("play_sound", data.events);
        this.#horizon = data.horizon;
      };
    };
  }

  /** A worklet has no TextDecoder. @param {string} name @param {number | Bytes} value */
  #call(name, value) {
    const { succeeded, answer } = this.#core.call(name, value);
    if (!succeeded) throw new Error(String.fromCharCode(...answer));
  }

  /** The views are kept, so that no garbage is made. They go empty when the module's memory grows. @param {number} frames */
  #fill(frames) {
    const { functions, memory } = this.#core;
    this.#address ||= functions.allocate(8 * frames);
    if (this.#samples.length === 0) {
      this.#samples = new Float32Array(memory.buffer, this.#address, 2 * frames);
      this.#sides = [this.#samples.subarray(0, frames), this.#samples.subarray(frames)];
    }
    functions.fill_sound(this.#address, frames);
  }

  /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
  process(_inputs, outputs) {
    if (this.#horizon === 0) return true;
    const [left, right] = [outputs[0][0], outputs[0][1]];
    // The context's time at which the music began. It moves if the browser leaves out a block.
    const origin = currentTime - this.#frames / sampleRate;
    if (!(Math.abs(origin - this.#origin) < 0.02)) this.port.postMessage((this.#origin = origin));
    this.#fill(left.length);
    left.set(this.#sides[0]);
    right.set(this.#sides[1]);

    const time = (this.#frames += left.length) / sampleRate;
    this.#margin = Math.min(this.#margin, this.#horizon - time);
    if (time - this.#tickedAt >= tickGap) {
      this.#worker?.postMessage(/** @type {Tick} */ ({ time, margin: this.#margin }));
      this.#tickedAt = time;
      this.#margin = Infinity;
    }
    return true;
  }
}

registerProcessor("sound", Sound);
