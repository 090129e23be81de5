// What the phone's sensors have in common. Each module has `whyNo…()`, which asks nothing of the user, and `start…()`,
// which must be called from a press. Times are milliseconds on the clock of `performance.now()`.

/** Ends the readings and lets go of the sensor. @typedef {() => void} Stop */

/** Why a sensor cannot be used. Its message is whole sentences for whoever holds the phone. */
export class Unavailable extends Error {
  /**
   * @param {"insecure" | "missing" | "refused" | "failed"} reason Only after the last two can another try help.
   * @param {string} message
   */
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

/**
 * An insecure page is not even shown that the browser has the feature, so that is the first thing to say.
 * @param {string} sensor @param {boolean} exists @param {string} ifMissing
 */
export function whyNo(sensor, exists, ifMissing) {
  if (!isSecureContext) return new Unavailable("insecure", `Browsers give ${sensor} only to a secure (https) page, and this is not one.`);
  return exists ? null : new Unavailable("missing", ifMissing);
}

/** The name of a DOMException. @param {unknown} error */
export const nameOf = (error) => (error instanceof Error ? error.name : "");
