// The markup that the dashboard and the browser app both have. It is constant: no text from outside is ever put into it.

/** @type {Record<string, string>} */
const markup = {
  workout: `
    <div id="phase">
      <p id="phase-name"></p>
      <p id="phase-facts"></p>
    </div>
    <p id="countdown" role="timer"></p>
    <div id="workout-actions" role="group" aria-label="Running workout">
      <button id="workout-pause" aria-label="Pause the workout">Pause</button>
      <button id="workout-next" aria-label="Next phase">Next</button>
      <button id="workout-stop" class="danger" aria-label="Stop the workout">Stop</button>
    </div>
    <div id="workouts" class="choices" role="group" aria-label="Start a workout"></div>`,
  music: `
    <dl class="readouts">
      <div><dt>Chord</dt><dd id="chord">–</dd></div>
      <div><dt id="tempo-title">Tempo</dt><dd><span id="tempo">–</span> <span class="small">bpm</span></dd></div>
      <div><dt>Bar</dt><dd id="bar">–</dd></div>
      <div class="minor"><dt>Key</dt><dd id="key">–</dd></div>
      <div class="minor"><dt>Metre</dt><dd id="metre">–</dd></div>
    </dl>
    <canvas id="roll" role="img" aria-label="Piano roll, with steps and heartbeats against the beat"></canvas>`,
  steer: `
    <div id="scene-box" hidden>
      <h2>Scene</h2>
      <div id="scenes" class="choices" role="group" aria-label="Scene"></div>
    </div>
    <h2>Controls</h2>
    <div class="beside">
      <div id="styles" class="choices" role="group" aria-label="Style"></div>
      <button id="release-style" class="release" aria-label="Release style">Release</button>
    </div>
    <div id="sliders"></div>`,
  rows: `
    <template id="map-row">
      <div class="map">
        <div><span class="small from"></span><b class="heard"></b><span class="gauge signal"></span></div>
        <span class="arrow" role="img" aria-label="steers">→</span>
        <div><span class="small to"></span><b class="value"></b><span class="gauge control"></span></div>
      </div>
    </template>
    <template id="slider-row">
      <div class="slider">
        <label></label>
        <span class="track"><input type="range" /></span>
        <span class="number"></span>
        <button class="release">Release</button>
      </div>
    </template>
    <template id="choice-row"><button></button></template>`,
};

/** Puts each piece in the place of the element that names it in `data-shared`. */
export function addSharedMarkup() {
  for (const place of document.querySelectorAll("[data-shared]")) place.outerHTML = markup[place.getAttribute("data-shared") ?? ""];
}
