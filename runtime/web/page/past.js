/** Seconds that are remembered. */
export const memory = 30;

/** @typedef {{start: number, end: number, channel: number, pitch: number, velocity: number}} Note */

/** The last half minute of music and readings, for the canvases to draw. */
export class Past {
  /** @type {Note[]} */ notes = [];
  /** @type {Music["bars"]} */ bars = [];
  /** @type {Music["chords"]} */ chords = [];
  /** @type {[time: number][]} */ beats = [];
  /** @type {Stroke[]} */ strokes = [];
  /** @type {Mark[]} */ marks = [];
  #quarter = NaN;
  #offset = NaN; // the daemon's clock less ours

  /** The daemon's time, running smoothly between frames. */
  now() {
    return performance.now() / 1000 + this.#offset;
  }

  /** @param {Music} music */
  addMusic(music) {
    for (const [time, channel, pitch, velocity] of music.notes) {
      for (const note of this.notes) {
        if (note.end === Infinity && note.pitch === pitch && note.channel === channel) note.end = time;
      }
      if (velocity > 0) this.notes.push({ start: time, end: Infinity, channel, pitch, velocity });
    }
    this.bars.push(...music.bars);
    this.chords.push(...music.chords);
  }

  /** @param {Frame} frame */
  addFrame({ status, music, strokes, marks }) {
    const offset = status.now - performance.now() / 1000;
    this.#offset = Math.abs(offset - this.#offset) < 0.3 ? this.#offset + 0.05 * (offset - this.#offset) : offset;

    const quarter = Math.floor(status.quarters);
    if (quarter !== this.#quarter) this.beats.push([status.now - ((status.quarters - quarter) * 60) / status.tempo]);
    this.#quarter = quarter;
    this.addMusic(music);
    this.strokes.push(...strokes);
    this.marks.push(...marks);
    this.#forget(status.now - memory);
  }

  /** Done on each frame and not on drawing, as a hidden tab draws nothing. @param {number} time */
  #forget(time) {
    while (this.notes.length > 0 && this.notes[0].start < time) this.notes.shift();
    for (const list of [this.bars, this.chords, this.beats, this.strokes, this.marks]) {
      while (list.length > 0 && list[0][0] < time) list.shift();
    }
  }
}
