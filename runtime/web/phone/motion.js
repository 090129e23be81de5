// The accelerometer.

import { Unavailable, whyNo } from "./sensor.js";

/** A computer has the event, but never sends a number. */
const patience = 3000;
const noSensor = "This device has no motion sensor, or its browser is set to keep it from pages.";

/** Apple's devices give every axis the opposite sign to the standard's. An iPad calls itself a Macintosh. */
const sign = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0 ? -1 : 1;

export const whyNoMotion = () => whyNo("motion", "DeviceMotionEvent" in window, noSensor);

async function isAllowed() {
  const { requestPermission } = /** @type {{requestPermission?: () => Promise<string>}} */ (DeviceMotionEvent);
  return !requestPermission || (await requestPermission.call(DeviceMotionEvent).catch(() => "denied")) === "granted";
}

/**
 * Resolves at the first sample, or rejects with Unavailable. Await nothing between the press and this call, or an
 * iPhone will not show its question.
 * @param {(time: number, x: number, y: number, z: number) => void} hear m/s², with gravity: z is 9.8 when it lies face up.
 * @returns {Promise<import("./sensor.js").Stop>}
 */
export async function startMotion(hear) {
  const obstacle = whyNoMotion();
  if (obstacle) throw obstacle;
  if (!(await isAllowed())) {
    throw new Unavailable("refused", "Motion was not allowed. To be asked again, close the browser and open this page once more.");
  }
  return new Promise((started, failed) => {
    const timer = setTimeout(() => (stop(), failed(new Unavailable("missing", noSensor))), patience);
    const stop = () => removeEventListener("devicemotion", listen);
    /** @param {DeviceMotionEvent} event */
    function listen(event) {
      const { x, y, z } = event.accelerationIncludingGravity ?? {};
      if (x == null || y == null || z == null) return;
      clearTimeout(timer);
      started(stop);
      hear(event.timeStamp, sign * x, sign * y, sign * z);
    }
    addEventListener("devicemotion", listen);
  });
}
