// What the app cannot do without.

const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** A module with a type that takes a vector, and an exception's tag of that type. */
const vectorsAndExceptions = new Uint8Array([...header, 1, 5, 1, 0x60, 1, 0x7b, 0, 13, 3, 1, 0, 0]);

/** Whole sentences, or "" if it can play. */
export function whyNoApp() {
  if (!isSecureContext) return "Browsers give sensors and this kind of sound only to a secure page. Open this one by an address that begins with https.";
  if (typeof WebAssembly !== "object") return "WebAssembly is switched off here, as by an iPhone's Lockdown Mode. Allow it for this page.";
  const hasAll = WebAssembly.validate(vectorsAndExceptions) && "AudioWorkletNode" in window && "DecompressionStream" in window;
  return hasAll ? "" : "This browser is too old for the music. Please use a newer Chrome, Safari or Firefox.";
}
