// What the daemon and the page say to each other. Times are seconds since the first beat.

interface Input {
  name: string;
  kind: string;
  health: "waiting" | "good" | "doubted" | "lost";
  simulated: boolean;
  quality: number;
  age: number | null;
  signals: Record<string, number | null>;
  members?: number;
  device?: { state: string; good: number; bad: number; ignored: number; lost: number };
}

interface SignalMap {
  from: string;
  to: string;
  heard: number | null;
  in: [number, number];
  value: number | string;
  weight: number;
}

interface Control {
  value: number | string;
  held: boolean;
  limits?: [number, number];
}

interface Workout {
  name: string;
  phase: string;
  number: number;
  phases: number;
  left: number;
  paused: boolean;
  cadence: number | null;
  zone: [number, number] | null;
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

interface Status {
  now: number;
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

interface Greeting {
  type: "greeting";
  styles: string[];
  scenes: string[];
  workouts: string[];
  music: Music;
}

type Message = Frame | Greeting | { type: "error"; text: string };
type Command = { set: string; value: number | string } | { release: string } | { workout: string | false } | { panic: true };
