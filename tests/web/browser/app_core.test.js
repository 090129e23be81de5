// The app's WebAssembly module by itself, against the daemon's own build of the core.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { site } from "./app_rig.js";
import { makeFolder } from "./rig.js";

// Node.js would take the file itself for CommonJS.
const { Core } = await import(`data:text/javascript;base64,${readFileSync(join(site, "browser/app/core.js"), "base64")}`);
const unpacked = (name) => gunzipSync(readFileSync(join(site, "core", `${name}.packed`)));
const core = new Core(new WebAssembly.Module(unpacked("core.wasm")));

function call(name, ...values) {
  const { succeeded, answer } = core.call(name, ...values.map((value) => (typeof value === "string" ? Buffer.from(value) : value)));
  if (!succeeded) throw new Error(Buffer.from(answer));
  return answer;
}
for (const file of readdirSync(join(site, "core")).filter((file) => file.includes(".safetensors"))) {
  const name = file.replace(".packed", "");
  call("add_file", name, unpacked(name), true);
}

function leadOf(file) {
  const rows = execFileSync("midicsv", [file], { encoding: "utf8" }).split("\n").map((row) => row.split(", "));
  return rows.filter((row) => row[2] === "Note_on_c" && row[3] === "0").map((row) => row[4]);
}

test("the module composes what render does for the same seed, until their roundings part them", (t) => {
  const folder = makeFolder("");
  t.after(() => rmSync(folder, { recursive: true }));
  let [alike, seeds] = [0, 0];
  for (; seeds < 12; ++seeds) {
    const configuration = `music = {style = "piano", seed = ${seeds + 1}, tempo = 200, energy = 0.9}`;
    writeFileSync(join(folder, "show.toml"), configuration);
    execFileSync(join(process.env.TARREAN_BUILD, "tarrean"), ["render", "show.toml", "--duration=8s", "--force", "-o", "native.mid"], { cwd: folder, stdio: "ignore" });
    call("configure", configuration, "show.toml", 0, 0);
    call("advance", 8, 0);
    writeFileSync(join(folder, "module.mid"), call("midi_file"));
    call("forget");
    const [native, own] = ["native.mid", "module.mid"].map((file) => leadOf(join(folder, file)).slice(0, 5));
    alike += own.length === 5 && String(own) === String(native);
  }
  assert(alike >= seeds / 3, `${alike} of ${seeds} began alike`);
});

test("the module's memory stays flat over performances, changes and mistakes", () => {
  const configuration = readFileSync(join(site, "browser/app/run.toml"));
  const round = () => {
    for (let second = 1; second <= 10; ++second) {
      call("configure", configuration, "run.toml", 1, second);
      assert.throws(() => call("configure", "music.tempo = [", "run.toml", 1, 0), /run.toml:1/);
      call("advance", second, 0), call("take_midi"), call("take_frame");
    }
    call("finish"), call("forget");
    return core.memory.buffer.byteLength;
  };
  const first = round();
  assert.equal(Array.from({ length: 20 }, round).at(-1), first);
});

test("the module reads numbers in expressions as the daemon does", () => {
  const valueOf = (expression) => {
    call("forget");
    call("configure", `input.x.kind = "value"\nsignal.y.expr = "${expression} + x.value"`, "show.toml", 0, 0);
    call("hear", "x", 0, 1, 0, 0, 0);
    call("advance", 0.5, 0);
    return JSON.parse(Buffer.from(call("take_frame"))).status.inputs[1].signals.value;
  };
  assert.deepEqual(["2.5", "1e2", "0.25*4"].map(valueOf), [2.5, 100, 1]);
  for (const wrong of ["0x10", "1e999", "3abc"]) assert.throws(() => valueOf(wrong), /show.toml:2/);
});
