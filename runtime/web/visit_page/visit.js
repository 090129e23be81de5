// One visit's page. It works without this script, which keeps it up to date while the visit goes on.

/** @typedef {{title: string, began: string, seconds: number, notes: number, finished: boolean, deleted_in: number}} Facts */

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const link = (/** @type {string} */ selector) => /** @type {HTMLAnchorElement} */ (find(selector));
const picture = /** @type {HTMLImageElement} */ (find("#picture"));
const sound = /** @type {HTMLAudioElement} */ (find("#sound"));
const folder = location.pathname;

/** Which state of the files each element has. */
const loaded = { picture: "", sound: "" };

/** A phone keeps a PNG with its photographs, but not an SVG. @param {string} name */
function offerAsPng(name) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1620, height: 1620 });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => {
    if (!png) return;
    URL.revokeObjectURL(link("#save-picture").href);
    Object.assign(link("#save-picture"), { href: URL.createObjectURL(png), download: `${name}.png` });
  });
}

/** @param {Facts} facts */
function show({ title, began, seconds, notes, finished, deleted_in }) {
  const name = `${title || "Tarrean"} ${began.replace(":", ".")}`;
  const state = `${seconds}${finished ? "-end" : ""}`;
  find("#title").textContent = title;
  link("#save-sound").download = `${name}.mp3`;
  link("#save-midi").download = `${name}.mid`;
  if (loaded.picture !== state) {
    picture.onload = () => (picture.classList.remove("missing"), offerAsPng(name));
    picture.onerror = () => picture.classList.add("missing");
    picture.src = `${folder}/picture.svg?${(loaded.picture = state)}`;
  }
  // Whoever is listening, or has paused, keeps their place.
  const isIdle = sound.paused && (sound.currentTime === 0 || sound.ended);
  if (loaded.sound !== state && isIdle) sound.src = `${folder}/music.mp3?${(loaded.sound = state)}`;

  const deleted = new Date(Date.now() + 1000 * deleted_in).toLocaleString("en-GB", { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "numeric" });
  find("#deleted").textContent = `This page will be deleted ${finished ? "on" : "soon after"} ${deleted}, so save what you want to keep.`;
  find("#news").textContent = !finished ? "Your visit is not over yet. This is its music so far." : notes === 0 ? "No music was played during this visit." : "";
  return finished && loaded.sound === state;
}

async function follow() {
  const answer = await fetch(`${folder}/visit.json`).catch(() => null);
  if (answer?.status === 404) return location.reload();
  const facts = answer?.ok && (await answer.json().catch(() => null));
  if (!facts || !show(facts)) setTimeout(follow, 2000);
}

follow();
