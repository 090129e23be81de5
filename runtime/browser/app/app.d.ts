// What the page, the worker and the audio worklet say to each other, beyond the dashboard's messages.

type Bytes = Uint8Array<ArrayBuffer>;

/** Who plays the inputs until a sensor does: nobody, a person who exercises, or one who rests. */
type StandIn = 0 | 1 | 2;

/** A configuration, as it was read. */
interface Opened {
  message: { setup: Setup };
  inputs: { name: string; kind: string }[];
  /** Tables and keys that mean nothing in a browser. */
  leftAside: string[];
  /** Whether its MIDI output asks for clock. */
  clock: boolean;
}

/** A reading: numbers, or a strap's bytes. */
type Heard = [input: string, time: number, values: number[] | Uint8Array];

/** From the worker to the page. `midi` has five numbers for each message: its time, its size and three bytes. */
type News =
  | { id: number; answer?: unknown; refusal?: string }
  | { loaded: number }
  | { frame: string }
  | { midi: Float64Array }
  | { failure: string };

/** From the worker to the worklet: the events up to `horizon`, in seconds of music. */
interface Packet {
  events: Bytes;
  horizon: number;
}

/** From the worklet to the worker: how far it has played, and the least that it had in hand since its last tick. */
interface Tick {
  time: number;
  margin: number;
}

/** One of the three choices. */
interface Mode {
  /** Called in the press that chose it. */
  begin(): Promise<void>;
  /** Starts the sensor for an input. Called in a press. */
  feed(input: Input): void;
  /** Whether an input has a row. */
  shows(input: Input): boolean;
  show(status: Status, setup: Setup): void;
  draw?(status: Status, past: import("../../web/page/past.js").Past): void;
  end?(): void;
}

// TypeScript has no library for a worklet, and its library for workers cannot stand beside the page's.
declare const sampleRate: number;
declare const currentTime: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

interface ServiceEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
interface WindowEventMap {
  install: ServiceEvent;
  activate: ServiceEvent;
  fetch: ServiceEvent;
}
declare function skipWaiting(): Promise<void>;
declare const clients: { claim(): Promise<void> };
/** Of every file of the app. site.cmake puts them before the service worker's script. */
declare const addresses: string[];
