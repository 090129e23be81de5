/** Seconds between looks at the context, and the error past which it has jumped, as after a phone call. */
const lookGap = 0.1;
const jump = 0.1;

/**
 * Joins the page's clock to the music's, as it leaves the earphones. A step is stamped with the music that was being
 * heard, so the beat lands on it whatever the output's delay, as far as the browser knows that.
 */
export class SoundClock {
  /** The context's time at which the music began. */
  origin = NaN;
  #context;
  #offset = NaN; // the page's seconds, less the context's
  #looks = 0;
  #lookedAt = -Infinity;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** Each look is a little off, so they are averaged. NaN while nothing sounds. */
  #musicOffset() {
    const now = performance.now() / 1000;
    if (this.#context.state !== "running") return NaN;
    if (now - this.#lookedAt > lookGap) {
      const { contextTime, performanceTime } = this.#context.getOutputTimestamp();
      if (contextTime && performanceTime) {
        const offset = performanceTime / 1000 - contextTime;
        if (!(Math.abs(offset - this.#offset) < jump)) [this.#offset, this.#looks] = [offset, 0];
        this.#offset += (offset - this.#offset) / Math.min(++this.#looks, 20);
        this.#lookedAt = now;
      }
    }
    return this.#offset + this.origin;
  }

  /** @param {number} time Milliseconds, as `performance.now()` gives. */
  musicTime(time) {
    return time / 1000 - this.#musicOffset();
  }

  /** @param {number} seconds Of music. */
  pageTime(seconds) {
    return 1000 * (seconds + this.#musicOffset());
  }
}
