// One word in our WebAssembly, and one step in onnxruntime-web, in turn on one thread of one page, in CPU time.
//   scripts/build-web decode_step && npm ci --prefix tools/browser && node tools/browser/decode.js

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { inBrowser, median, root, serveSite, threadClock } from "./bench.js";
import { onnxStep } from "./onnx_step.js";

const allSizes = {
  shipped: { layers: 5, width: 192, heads: 6, window: 320 },
  small: { layers: 4, width: 128, heads: 4, window: 512 },
  medium: { layers: 6, width: 256, heads: 4, window: 512 },
  paper: { layers: 12, width: 512, heads: 8, window: 512 },
};
const rounds = 9;

/** Runs in the page. */
async function prepare({ layers, width, heads, window }) {
  const [{ Core }, ort] = await Promise.all([import("./browser/app/core.js"), import("./ort/ort.wasm.min.mjs")]);
  const { functions } = new Core(await WebAssembly.compileStreaming(fetch("decode_step.wasm")));
  functions.begin_words(layers, width, heads, window);
  ort.env.wasm.numThreads = 1; // more need the headers that the app does without
  const word = new ort.Tensor(new Float32Array(width).map(Math.random), [1, width]);
  self.steps = { ours: functions.next_word };
  for (const format of ["int8", "float"]) {
    const session = await ort.InferenceSession.create(`${format}.onnx`, { graphOptimizationLevel: "all" });
    self.steps[format] = () => session.run({ word });
  }
}

for (const [name, sizes] of Object.entries(allSizes)) {
  await inBrowser(async (t, browser) => {
    const host = await serveSite((path, bytes) => {
      if (path === "index.html") return "<!doctype html>";
      if (path === "decode_step.wasm") return readFile(join(root, "build-web", path));
      if (path.startsWith("ort/")) return readFile(new URL(`node_modules/onnxruntime-web/dist/${path.slice(4)}`, import.meta.url));
      return path.endsWith(".onnx") ? onnxStep(sizes, path.replace(".onnx", "")) : bytes;
    });
    t.after(host.stop);
    const page = await browser.newPage();
    await page.goto(host.address);
    await page.evaluate(prepare, sizes);
    const threadTime = await threadClock(page);
    const count = name === "paper" ? 20 : 300;
    const times = { ours: [], int8: [], float: [] };
    for (let round = -2; round < rounds; ++round) {
      for (const who in times) {
        const before = await threadTime();
        await page.evaluate(async ([who, count]) => {
          while (count--) await self.steps[who]();
        }, [who, count]);
        if (round >= 0) times[who].push((1000 * ((await threadTime()) - before)) / count);
      }
    }
    const [ours, int8, float] = Object.values(times).map(median);
    const ratios = times.ours.map((time, round) => Math.min(times.int8[round], times.float[round]) / time);
    console.log(
      `${name}: ours ${ours.toFixed(3)} ms, onnxruntime-web ${int8.toFixed(3)} in int8 and ${float.toFixed(3)} in float; ` +
        `${median(ratios).toFixed(1)} times as fast as the better (${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)})`,
    );
  });
}
