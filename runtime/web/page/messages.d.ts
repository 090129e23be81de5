// What the daemon and the page say to each other. Times are seconds since the first beat.

type Span = [from: number, to: number];

interface Person {
  name: string;
  state: "in" | "unclear" | "left";
  value: number | null;
}

interface Input {
  name: string;
  kind: string;
  health: "waiting" | "good" | "doubted" | "lost";
  simulated: boolean;
  quality: number;
  age: number | null;
  signals: Record<string, number | null>;
  /** What its body is doing, or why its silence is normal. */
  note: string;
  recordable: boolean;
  members?: number;
  /** Of a group. A frame has this only twice a second. */
  people?: Person[];
  device?: { state: string; good: number; bad: number; ignored: number; lost: number };
}

interface SignalMap {
  /** Its place in `Setup.maps`. */
  index: number;
  from: string;
  to: string;
  heard: number | null;
  in: Span;
  value: number | string;
  weight: number;
}

interface Control {
  value: number | string;
  held: boolean;
  limits?: Span;
}

interface Workout {
  name: string;
  phase: string;
  number: number;
  phases: number;
  left: number;
  paused: boolean;
  cadence: number | null;
  zone: Span | null;
  power: Span | null;
}

interface Port {
  name: string;
  state: string;
  good: number;
  ignored: number;
  refused: number;
  lost: number;
  complaint: string;
}

interface Activity {
  /** Only the page says "away". */
  state: "playing" | "paused" | "closed" | "resting" | "coasting" | "away";
  title: string;
  why: string;
}

interface Recording {
  /** It is at /api/recordings/INDEX.csv. */
  index: number;
  input: string;
  state: "recording" | "kept" | "replaying";
  seconds: number;
}

interface Draft {
  file: string;
  unsaved: boolean;
  can_save: boolean;
  /** Whether a change to the file has overtaken edits that were not saved. */
  set_aside: boolean;
  /** What they would undo and redo, or "". */
  undo: string;
  redo: string;
  recordings: Recording[];
}

interface Status {
  now: number;
  activity: Activity;
  sounding: boolean;
  /** Null where editing is switched off. */
  draft: Draft | null;
  /** What a visitor's phone opens, for the next five minutes at least. Null unless an input has `join`. */
  join_link: string | null;
  quarters: number;
  tempo: number;
  locked: boolean;
  bar: number;
  metre: string;
  key: string;
  chord: string;
  /** In force. `controls.scene` names the one for the next bar line. */
  scene: string;
  workout: Workout | null;
  ports: Port[];
  streams: { open: number; limit: number; notes: number; late_notes: number } | null;
  notes: number;
  dropped_notes: number;
  browsers: number;
  problems: string[];
  controls: Record<string, Control>;
  inputs: Input[];
  /** Those in force. */
  maps: SignalMap[];
  outputs: { name: string; state: string }[];
  unused: { source: string; what: string; latest: string; count: number; why: string; configuration: string }[];
}

interface Music {
  /** A velocity of 0 ends the note. */
  notes: [time: number, channel: number, pitch: number, velocity: number][];
  bars: [time: number, bar: number][];
  chords: [time: number, name: string][];
}

type Stroke = [time: number, input: number, low: number, high: number];
type Mark = [time: number, input: number, signal: string];

interface Frame {
  type: "frame";
  status: Status;
  music: Music;
  strokes: Stroke[];
  marks: Mark[];
}

interface Shape {
  in: Span;
  out: Span;
  /** `out`, for a control that takes names. */
  names: string[];
  smooth: number;
}

/** A range that is not written is given as it takes effect. */
interface MapSettings extends Shape {
  index: number;
  from: string;
  to: string;
  /** The one that it belongs to, or "". */
  scene: string;
  limits: Span;
  event: boolean;
  as_is: boolean;
  learns: boolean;
  thresholds: boolean;
}

interface SignalSettings {
  name: string;
  event: boolean;
  usual: Span;
}

/** What the configuration holds. */
interface Setup {
  styles: string[];
  scenes: string[];
  workouts: string[];
  maps: MapSettings[];
  signals: SignalSettings[];
  targets: { name: string; takes_events: boolean; limits?: Span; unset?: number | string }[];
  /** A voice has `from`. */
  parts: { name: string; channel: number; from?: string }[];
  /** What "style", "instrument" and the like can be, under headings. */
  names: Record<string, Record<string, string[]>>;
  stream: { inputs: { name: string; kind: string }[]; maps: MapSettings[] } | null;
}

type Message =
  | Frame
  | { type: "greeting"; setup: Setup; music: Music }
  | { type: "setup"; setup: Setup }
  | { type: "answer"; id: string; refusal: string }
  | { type: "error"; text: string };

/** With `at`, the time of the latest frame, a command that arrives over 3 s later is refused. */
type Command = { at?: number } & (
  | { set: string; value: number | string }
  | { release: string }
  | { workout: string | false }
  | { pause_workout: boolean }
  | { next_phase: true }
  | { panic: true }
);

/** runtime/web/editing/edit.h says which members each takes. */
interface Edit extends Partial<Shape> {
  edit:
    | "adopt" | "remove_input" | "connect" | "shape" | "disconnect" | "add_voice" | "remove_voice" | "keep"
    | "remove_scene" | "undo" | "redo" | "discard" | "save" | "record" | "replay" | "stop";
  id?: string;
  gesture?: string;
  name?: string;
  from?: string;
  to?: string;
  index?: number;
  starts?: boolean;
}

interface Navigator {
  audioSession?: { type: string };
}
