// The brightness of a fingertip on the rear camera, which dips with each pulse. No picture leaves this module.

import { nameOf, Unavailable, whyNo } from "./sensor.js";

/** The side in pixels to which a frame is shrunk. The mean of so many resolves a pulse of a fraction of one level. */
const side = 64;

export function whyNoCamera() {
  const exists = Boolean(navigator.mediaDevices) && "requestVideoFrameCallback" in HTMLVideoElement.prototype;
  return whyNo("the camera", exists, "This browser cannot read the camera. A newer one can.");
}

/** @param {unknown} error */
function explain(error) {
  if (nameOf(error) === "NotFoundError") return new Unavailable("missing", "This device has no camera.");
  if (nameOf(error) !== "NotAllowedError") return new Unavailable("failed", "The camera did not start. Another app may be using it.");
  return new Unavailable("refused", "The camera was not allowed. You can allow it in the browser's settings for this page.");
}

/** Whether it is now lit. @param {MediaStreamTrack} track */
async function lightTorch(track) {
  const torch = /** @type {MediaTrackConstraintSet} */ ({ torch: true });
  await track.applyConstraints({ ...track.getConstraints(), advanced: [torch] }).catch(() => {});
  return /** @type {{torch?: boolean}} */ (track.getSettings()).torch === true;
}

/** Of all three colours, as a torch can saturate the red, and without one there is little else. @param {Uint8ClampedArray} rgba */
function brightnessOf(rgba) {
  let sum = 0;
  for (let at = 0; at < rgba.length; at += 4) sum += rgba[at] + rgba[at + 1] + rgba[at + 2];
  return sum / (rgba.length * 0.75);
}

/**
 * Rejects with Unavailable. A camera that the phone takes away, as when its screen locks, is opened again afterwards.
 * @param {(time: number, brightness: number) => void} hear For each frame; 0 to 255.
 * @param {HTMLVideoElement} video Shows what the camera sees. Keep it on the screen: an iPhone pauses one that is not.
 * @param {(lit: boolean) => void} onTorch Told at each opening. Without a torch, the finger needs a bright lamp.
 * @returns {Promise<import("./sensor.js").Stop>}
 */
export async function startCamera(hear, video, onTorch = () => {}) {
  const obstacle = whyNoCamera();
  if (obstacle) throw obstacle;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pixels = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  /** @type {MediaStreamTrack | undefined} */
  let track;
  let [request, stopped, opening] = [0, false, false];

  /** @type {VideoFrameRequestCallback} */
  function measure(now, { captureTime }) {
    request = video.requestVideoFrameCallback(measure);
    pixels.drawImage(video, 0, 0, side, side);
    // Only some browsers tell when the frame was taken, and not all of those by the page's clock.
    const time = captureTime && Math.abs(now - captureTime) < 1000 ? captureTime : now;
    hear(time, brightnessOf(pixels.getImageData(0, 0, side, side).data));
  }

  async function open() {
    if (track?.readyState !== "live") {
      const wanted = { facingMode: "environment", width: 320, height: 240, frameRate: 30 };
      const stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
      [track] = stream.getVideoTracks();
      if (stopped) return track.stop();
      Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
    }
    await video.play();
    video.cancelVideoFrameCallback(request);
    request = video.requestVideoFrameCallback(measure);
    onTorch(await lightTorch(track));
  }

  function resume() {
    if (document.hidden || opening) return;
    opening = true;
    open().catch(() => {}).finally(() => (opening = false));
  }

  function stop() {
    stopped = true;
    document.removeEventListener("visibilitychange", resume);
    video.cancelVideoFrameCallback(request);
    track?.stop();
    video.srcObject = null;
  }

  await open().catch((error) => {
    stop();
    throw explain(error);
  });
  document.addEventListener("visibilitychange", resume);
  return stop;
}
