// Keeps the screen on, as a locked phone stops its motion sensor and camera.

import { Unavailable, whyNo } from "./sensor.js";

const advice = "Tap the screen now and then, or it will lock.";

export const whyNoWakeLock = () => whyNo("a way to keep the screen on", "wakeLock" in navigator, `This browser cannot keep the screen on. ${advice}`);

/**
 * A browser lets go of the lock whenever the page is hidden, so it is taken again each time that the page is back.
 * @param {(why: Unavailable) => void} onFailure All else works on without the lock.
 * @returns {import("./sensor.js").Stop}
 */
export function keepAwake(onFailure = () => {}) {
  /** @type {Promise<WakeLockSentinel | void> | undefined} */
  let lock;
  function take() {
    const obstacle = whyNoWakeLock();
    if (obstacle) return onFailure(obstacle);
    if (document.hidden) return;
    const refusal = new Unavailable("refused", `The phone will not keep its screen on, perhaps to save its battery. ${advice}`);
    lock = navigator.wakeLock.request("screen").catch(() => onFailure(refusal));
  }
  take();
  document.addEventListener("visibilitychange", take);
  return () => {
    document.removeEventListener("visibilitychange", take);
    lock?.then((held) => held?.release());
  };
}
