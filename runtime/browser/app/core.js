// One instance of the WebAssembly module. ../host/exports.cpp has its functions.

/** The module asks its system for nothing that matters: it has no files, and is handed its time. @type {WebAssembly.ModuleImports} */
const noSystem = new Proxy({}, { get: () => () => 0 });

export class Core {
  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const { exports } = new WebAssembly.Instance(module, { env: noSystem, wasi_snapshot_preview1: noSystem });
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.functions = /** @type {Record<string, (...values: (number | boolean)[]) => number>} */ (exports);
    this.functions._initialize();
  }

  /** Bytes are passed as an address and a size. @param {string} name @param {(number | boolean | Uint8Array)[]} values */
  call(name, ...values) {
    const { allocate, release, answer_data, answer_size } = this.functions;
    /** @type {number[]} */
    const borrowed = [];
    const passed = values.flatMap((value) => {
      if (typeof value !== "object") return value;
      const address = allocate(value.length);
      if (!address) throw new Error("out of memory");
      borrowed.push(address);
      new Uint8Array(this.memory.buffer).set(value, address);
      return [address, value.length];
    });
    const succeeded = Boolean(this.functions[name](...passed));
    for (const address of borrowed) release(address);
    return { succeeded, answer: new Uint8Array(this.memory.buffer, answer_data(), answer_size()).slice() };
  }
}
