// Perform: any configuration and the user's own model, with straps in and MIDI out.

import { showControls } from "../../web/page/controls.js";
import { field, find, notify, onPress, saveAs, write } from "../../web/page/dom.js";
import { showMaps } from "../../web/page/maps.js";
import { advise, dismiss } from "./advice.js";
import { routeMidi, useMidi } from "./midi_port.js";
import { ask, configure, setSound, start } from "./player.js";
import { anyFeed, connect, disconnect, feedOf, sensorFor } from "./sensors.js";
import { shippedConfiguration, standIn } from "./shipped_configuration.js";
import { keep, recall } from "./storage.js";

/** Bytes. The core has 2 GiB in all, and unpacks a model to several times its size. */
const largestFile = 256 << 20;
/** A configuration has one of these tables, which an instrument's file and a profile lack. */
const configurationMark = /^[ \t]*\[*[ \t]*(music|input|output|map|part|scene|voice|signal|workout)[ \t]*[.\]=]/m;

/** What plays. The editor may hold something else. */
let inForce = { text: "", name: "perform.toml" };
/** @type {Opened["inputs"]} */
let inputs = [];

const editor = () => field("#configuration");
const simulatedPerson = () => (field("#simulate").checked ? standIn.exercising : standIn.nobody);

/** Shows a mistake beside the editor, while the music goes on as it was. @param {() => Promise<unknown>} change */
async function attempt(change) {
  write(find("#mistake"), "");
  return change().then(() => true, ({ message }) => (write(find("#mistake"), message), false));
}

/** @param {string} text @param {string} name */
async function play(text, name) {
  await configure(text, name, simulatedPerson());
  inForce = { text, name };
}

/** @param {string} name */
async function applyEditor(name = inForce.name) {
  const text = editor().value;
  await play(text, name);
  keep("configuration", text);
}

/** Models, instruments and profiles go in first, as the configuration names them. @param {File[]} files */
async function openFiles(files) {
  let configuration, model;
  for (const file of files) {
    if (file.size > largestFile) throw new Error(`${file.name} is larger than the limit of 256 MiB`);
    const isModel = /\.safetensors$/i.test(file.name);
    await ask("addFile", file.name, new Uint8Array(await file.arrayBuffer()));
    if (isModel) model = file;
    else if (files.length === 1 || configurationMark.test(await file.text())) configuration = file;
  }
  if (configuration) editor().value = await configuration.text();
  await applyEditor(configuration?.name);
  if (model && !editor().value.includes(model.name)) await ask("command", { set: "style", value: model.name });
  notify(`Opened ${files.map(({ name }) => name).join(", ")}.`);
}

async function saveMidi() {
  saveAs(new Blob([await ask("midiFile")]), `tarrean ${new Date().toLocaleString("sv").replaceAll(":", ".")}.mid`);
}

/** @param {Opened} opened */
export function showOpened(opened) {
  const wasOfKind = (/** @type {string} */ name) => inputs.find((input) => input.name === name)?.kind;
  const stays = (/** @type {string} */ name) => opened.inputs.some((input) => input.name === name && input.kind === wasOfKind(name));
  disconnect((feed) => !feed.inputs.some(stays));
  inputs = opened.inputs;
  const { leftAside, clock } = opened;
  write(find("#left-aside"), leftAside.length > 0 ? `Not used in a browser: ${leftAside.join(", ")}.` : "");
  if (clock === field("#clock").defaultChecked) return;
  field("#clock").defaultChecked = field("#clock").checked = clock;
  routeMidi(false);
}

export function setUpPerform() {
  onPress(find("#apply"), () => attempt(applyEditor));
  onPress(find("#save-configuration"), () => saveAs(new Blob([editor().value]), inForce.name));
  onPress(find("#example"), () => attempt(async () => void (editor().value = await shippedConfiguration("perform.toml"))));
  onPress(find("#open"), () => find("#files").click());
  onPress(find("#save-midi"), saveMidi);
  find("#panic").onclick = () => ask("command", { panic: true });
  find("#sound").onchange = () => setSound(field("#sound").checked);
  find("#simulate").onchange = () => attempt(() => play(inForce.text, inForce.name));
  find("#files").onchange = () => {
    const files = [...(field("#files").files ?? [])];
    field("#files").value = ""; // so that the same file can be opened again
    if (files.length > 0) attempt(() => openFiles(files));
  };
}

/** @type {Mode} */
export const perform = {
  async begin() {
    field("#simulate").checked = field("#sound").checked = true;
    const started = await start(async () => {
      const example = await shippedConfiguration("perform.toml");
      editor().value ||= recall("configuration") ?? example;
      if (await attempt(() => play(editor().value, inForce.name))) return;
      advise("Your configuration cannot play as it is, so the example does. The reason stands below it.", [dismiss]);
      await play(example, "perform.toml");
    });
    if (started) useMidi(true);
  },

  /** A strap also feeds the first free input of its other kind. */
  async feed({ name, kind }) {
    const sensor = sensorFor(kind);
    if (!sensor) return;
    const partner = inputs.find((input) => input.kind !== kind && sensor.kinds.includes(input.kind) && !feedOf(input.name));
    advise("");
    try {
      if (!(await connect(sensor, partner ? [name, partner.name] : [name])) || !field("#simulate").checked) return;
      field("#simulate").checked = false;
      await attempt(() => play(inForce.text, inForce.name));
    } catch (error) {
      const instead = anyFeed() ? "" : " The simulated person can play instead, or you can steer by hand under Controls.";
      advise(/** @type {Error} */ (error).message + instead, [dismiss]);
    }
  },

  shows: () => true,

  show(status, setup) {
    showControls(status, setup);
    showMaps(status, setup);
  },

  end: () => useMidi(false),
};
