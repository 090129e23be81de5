// A Bluetooth heart-rate strap or watch. Its bytes are passed on as they come.

import { nameOf, Unavailable, whyNo } from "./sensor.js";

// TypeScript's own library lacks Web Bluetooth.
/** @typedef {EventTarget & {value: DataView, startNotifications(): Promise<unknown>}} Characteristic */
/** @typedef {{getCharacteristic(name: string): Promise<Characteristic>}} Service */
/** @typedef {{connect(): Promise<unknown>, disconnect(): void, getPrimaryService(name: string): Promise<Service>}} Gatt */
/** @typedef {EventTarget & {name?: string, gatt: Gatt}} Device */
/** @typedef {{requestDevice(options: object): Promise<Device>, getAvailability(): Promise<boolean>}} Bluetooth */

const retryDelay = 2000;
/** A strap that has just woken often drops its first connection. */
const firstTries = 3;

const bluetooth = () => /** @type {Navigator & {bluetooth: Bluetooth}} */ (navigator).bluetooth;

export function whyNoStrap() {
  const ifMissing = "This browser has no Bluetooth. Chrome has it on Android, Windows and macOS, but not on an iPhone.";
  return whyNo("Bluetooth", Boolean(bluetooth()), ifMissing);
}

async function choose() {
  try {
    return await bluetooth().requestDevice({ filters: [{ services: ["heart_rate"] }] });
  } catch (error) {
    if (nameOf(error) !== "NotFoundError") throw new Unavailable("refused", "Bluetooth was not allowed for this page.");
    if (!(await bluetooth().getAvailability())) throw new Unavailable("missing", "This device has no Bluetooth, or it is switched off.");
    throw new Unavailable("refused", "No strap was chosen. A strap shows up while it is worn, and no other app is using it.");
  }
}

/**
 * Shows the browser's list of straps, and resolves once the chosen one is connected. Rejects with Unavailable.
 * One that drops out is connected again, for as long as it takes.
 * @param {(time: number, bytes: Uint8Array) => void} hear One Heart Rate Measurement (0x2A37).
 * @param {(connected: boolean, name: string) => void} onLink
 * @returns {Promise<import("./sensor.js").Stop>}
 */
export async function startStrap(hear, onLink = () => {}) {
  const obstacle = whyNoStrap();
  if (obstacle) throw obstacle;
  const device = await choose();
  const name = device.name ?? "The strap";
  const ended = new AbortController();
  const { signal } = ended;
  let connecting = false;

  /** @param {Event} event */
  function listen(event) {
    const { value } = /** @type {Characteristic} */ (event.target);
    hear(event.timeStamp, new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice());
  }

  /** Each connection has a characteristic of its own. */
  async function subscribe() {
    await device.gatt.connect();
    const service = await device.gatt.getPrimaryService("heart_rate");
    const measurement = await service.getCharacteristic("heart_rate_measurement");
    measurement.addEventListener("characteristicvaluechanged", listen, { signal });
    await measurement.startNotifications();
  }

  /** @param {number} tries */
  async function connect(tries) {
    connecting = true;
    let connected = false;
    while (!signal.aborted && !(connected = await subscribe().then(() => true, () => false)) && --tries > 0) {
      await new Promise((resume) => setTimeout(resume, retryDelay));
    }
    connecting = false;
    if (signal.aborted) device.gatt.disconnect();
    else if (connected) onLink(true, name);
    return connected;
  }

  function reconnect() {
    if (connecting) return;
    onLink(false, name);
    connect(Infinity);
  }

  function stop() {
    ended.abort();
    device.gatt.disconnect();
  }

  device.addEventListener("gattserverdisconnected", reconnect, { signal });
  if (await connect(firstTries)) return stop;
  stop();
  throw new Unavailable("failed", `${name} did not answer. Is it worn, and free of other apps?`);
}
