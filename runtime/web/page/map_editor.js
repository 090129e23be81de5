// Each map with what shapes it: its range over the live trace, what it gives, and its smoothing.

import { blank } from "./canvas.js";
import { shortNumber, field, find, notify, onPress, reveal, showRows, write } from "./dom.js";
import { edit } from "./draft.js";
import { axisFor, drawMapTrace } from "./map_trace.js";
import { hindrance, keyOfMap } from "./maps.js";
import { namesFor, offer } from "./options.js";
import { onDrag, setUpSlider, showSlider } from "./slider.js";

/** @import { Past } from "./past.js" */

/** Seconds of the signal from which an example is taken. */
const example = 1.5;
/** The smoothing slider's ends, squared, are seconds: short times need the finer steps. */
const longestSmoothing = 30;
/** Changes to one thing that follow within so many milliseconds are undone together. */
const gestureGap = 1500;
/** Milliseconds between drawings. */
const drawingRest = 30;

class MapEditor {
  /** What has been asked for and not yet answered. @type {Partial<Shape>} */ #wished = {};
  /** @type {Span} */ #axis = [0, 1];
  #dragged = -1; // the end of the range
  #taught = [false, false];
  #gesture = { id: "", of: "", at: 0 };

  /** @param {HTMLElement} row @param {MapSettings} map @param {Past} past */
  constructor(row, map, past) {
    this.row = row;
    this.canvas = find("canvas", row);
    this.map = map;
    this.past = past;
    row.ariaLabel = `${map.from} to ${map.to}`;
    write(find(".name", row), `${map.from} → ${map.to}`);
    onPress(find(".remove", row), () => edit({ edit: "disconnect", ...this.#which() }));
    onDrag(find(".plot", row), (place) => this.#grab(place), (place) => this.#drag(place), () => (this.#dragged = -1));
    row.querySelectorAll(".end").forEach((box, end) => this.#setUpEnd(box, end));
    this.#sliders(".out").forEach((slider, end) => setUpSlider(slider, (value) => this.#setEnd("out", end, value)));
    setUpSlider(find(".smooth", row), (root) => this.#change("smooth", { smooth: Number((root ** 2).toPrecision(2)) }));
  }

  get #shape() {
    return { ...this.map, ...this.#wished };
  }

  get #levels() {
    return this.past.levels.get(this.map.from) ?? [];
  }

  #which() {
    const { index, from, to } = this.map;
    return { index, from, to };
  }

  /** @param {string} selector */
  #sliders(selector) {
    return /** @type {HTMLElement[]} */ ([...this.row.querySelectorAll(selector)]);
  }

  /** @param {string} what @param {Partial<Shape>} change */
  async #change(what, change) {
    const { id, of, at } = this.#gesture;
    const goesOn = of === what && (this.#dragged >= 0 || performance.now() - at < gestureGap);
    this.#gesture = { id: goesOn ? id : String(Math.random()), of: what, at: performance.now() };
    // Such a map has no ranges, and to write one alone would change the other.
    const implied = this.map.as_is && what !== "smooth" ? { in: this.map.in, out: this.map.out } : {};
    const wished = (this.#wished = { ...implied, ...this.#wished, ...change });
    await edit({ edit: "shape", ...this.#which(), gesture: this.#gesture.id, ...wished });
    requestAnimationFrame(() => this.#wished === wished && (this.#wished = {}));
  }

  /** @param {"in" | "out"} key @param {number} end @param {number} value */
  #setEnd(key, end, value) {
    const range = /** @type {Span} */ (this.#shape[key].map((old, place) => (place === end ? value : old)));
    return this.#change(`${key}${end}`, { [key]: range });
  }

  /** To a thousandth of the picture's width, or coarser. @param {number} value */
  #rounded(value) {
    const step = 10 ** Math.floor(Math.log10((this.#axis[1] - this.#axis[0]) / 100));
    return Number((Math.round(value / step) * step).toPrecision(12));
  }

  /** Takes the nearer end. @param {number} place */
  #grab(place) {
    const [low, high] = this.#axis;
    const places = this.#shape.in.map((value) => (value - low) / (high - low));
    this.#dragged = Number(Math.abs(places[1] - place) < Math.abs(places[0] - place));
    this.#gesture.of = "";
    return places[this.#dragged];
  }

  /** @param {number} place */
  #drag(place) {
    const value = this.#rounded(this.#axis[0] + place * (this.#axis[1] - this.#axis[0]));
    if (!this.#shape.in.includes(value)) this.#setEnd("in", this.#dragged, value);
  }

  /** @param {number} end */
  #teach(end) {
    const since = this.past.now() - example;
    const values = this.#levels.filter(([time]) => time > since).map(([, value]) => value).sort((one, other) => one - other);
    if (values.length === 0) return notify(`${this.map.from} has no reading just now.`);
    const value = Number(values[values.length >> 1].toPrecision(4));
    const [first, second] = this.#shape.in;
    this.#gesture.of = "";
    if (value !== this.#shape.in[1 - end]) this.#setEnd("in", end, value);
    else if (this.#taught[1 - end]) return notify(`${this.map.from} is still where it was for the other end.`);
    else this.#change("in", { in: [second, first] }); // a signal that falls with effort
    this.#taught[end] = true;
  }

  /** @param {Element} box @param {number} end */
  #setUpEnd(box, end) {
    const input = field("input", box);
    const take = (/** @type {number} */ value) => {
      if (!Number.isFinite(value)) return notify("Type a number, such as 72.5.");
      input.value = String(value);
      this.#setEnd("in", end, value);
    };
    input.onchange = () => take(input.value.trim() ? Number(input.value.replace(",", ".")) : NaN);
    input.onkeydown = (event) => {
      const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!steps) return;
      event.preventDefault();
      take(this.#rounded(this.#shape.in[end] + (steps * (this.#axis[1] - this.#axis[0])) / 100));
    };
    onPress(find("button", box), () => this.#teach(end));
  }

  /** @param {Setup} setup */
  #showNames(setup) {
    const { names, to, thresholds } = this.map;
    const places = [...names.keys(), ...(names.length > 0 && !thresholds ? [names.length] : [])];
    const none = "\n";
    showRows(find(".names", this.row), "#name-row", places, String, (element, place) => {
      const select = /** @type {HTMLSelectElement} */ (element);
      const name = names[place] ?? none;
      /** @type {[string, string][]} */
      const other = thresholds || (name !== none && names.length < 3) ? [] : [[none, name === none ? "add one…" : "take this out"]];
      offer(select, [["", other], ...namesFor(setup, to, names[place] ?? names[0])]);
      Object.assign(select, { value: name, ariaLabel: `Choice ${place + 1}, from rest to full effort` });
      select.onchange = () => {
        const chosen = places.map((at) => (at === place ? select.value : (names[at] ?? none)));
        edit({ edit: "shape", ...this.#which(), names: chosen.filter((name) => name !== none) });
      };
    });
  }

  /** Call when the configuration has changed. @param {MapSettings} map @param {Setup} setup */
  follow(map, setup) {
    this.map = map;
    if (this.#dragged < 0) this.#axis = axisFor(map.in, this.#levels);
    const { row } = this;
    reveal(find(".range", row), !map.event && !map.thresholds);
    reveal(find(".smooth", row), map.to !== "beat" && map.to !== "accent");
    Object.assign(field(".smooth input", row), { min: 0, max: Math.sqrt(longestSmoothing), step: 0.05 });
    const [min, max] = map.limits;
    for (const slider of this.#sliders(".out")) {
      reveal(slider, map.names.length === 0 && map.to !== "beat");
      Object.assign(field("input", slider), { min, max, step: max > 2 ? 1 : 0.01 });
    }
    this.#showNames(setup);
  }

  /** @param {Status} status @param {Past} past */
  show(status, past) {
    this.past = past;
    const live = status.maps.find(({ index }) => index === this.map.index);
    if (this.map.learns && live) this.map = { ...this.map, in: live.in };
    const { row } = this;
    const shape = this.#shape;
    const flow = !live || live.heard === null ? "no reading" : shape.to === "beat" ? "" : `${shortNumber(live.heard)} → ${shortNumber(live.value)}`;
    write(find(".flow", row), hindrance(this.map, status) || `${flow}${shape.learns ? " · learns its range" : ""}`);
    row.querySelectorAll(".end").forEach((box, end) => {
      const [input, text] = [field("input", box), String(shape.in[end])];
      if (input !== document.activeElement && input.value !== text) input.value = text;
    });
    this.#sliders(".out").forEach((slider, end) => {
      showSlider(slider, shape.out[end]);
      write(find(".number", slider), shortNumber(shape.out[end]));
    });
    showSlider(find(".smooth", row), Math.sqrt(shape.smooth));
    field(".smooth input", row).ariaValueText = `${shape.smooth} s`;
    write(find(".smooth .number", row), `${shape.smooth} s`);
  }

  draw() {
    const sheet = blank(this.canvas, drawingRest);
    if (!sheet) return;
    const shape = this.#shape;
    if (this.#dragged < 0) this.#axis = axisFor(shape.in, this.#levels);
    drawMapTrace(sheet, this.#axis, shape.in, shape.smooth, this.#levels, this.past.now());
  }
}

/** @type {WeakMap<Element, MapEditor>} */
const editors = new WeakMap();
/** @type {Setup | undefined} */
let followed;

/** @param {Status} status @param {Setup} setup @param {Past} past */
export function showMapEditors(status, setup, past) {
  showRows(find("#links"), "#link-row", setup.maps, keyOfMap, (row, map, isNew) => {
    const editor = editors.get(row) ?? new MapEditor(row, map, past);
    editors.set(row, editor);
    if (isNew || followed !== setup) editor.follow(map, setup);
    editor.show(status, past);
    if (isNew && followed && document.activeElement === find("#connect")) row.scrollIntoView({ block: "nearest" });
  });
  followed = setup;
}

export function drawMapEditors() {
  for (const row of find("#links").children) editors.get(row)?.draw();
}
