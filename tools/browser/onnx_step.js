// One step of the network as an ONNX model, with random weights. As tools/peers/pytorch_step.py, it is spared embeddings,
// the cache's update and sampling. It uses the runtime's own fused operators. tools/peers/compare.py runs it too.

import protobuf from "./node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";

const { ModelProto } = protobuf.onnx;
const [float, uint8, int8, int64] = [1, 2, 3, 7];

/**
 * Returns the bytes of a model whose input is `word`.
 * @param {{layers: number, width: number, heads: number, window: number}} sizes
 * @param {"float" | "int8" | "int4"} format of the matrices
 * @returns {Uint8Array}
 */
export function onnxStep({ layers, width, heads, window }, format) {
  const [node, initializer] = [[], []];
  const headWidth = width / heads;
  const constant = (dataType, dims, values) => {
    initializer.push({ name: `c${initializer.length}`, dataType, dims, rawData: new Uint8Array(values.buffer) });
    return initializer.at(-1).name;
  };
  const count = (dims) => dims.reduce((product, length) => product * length, 1);
  const noise = (dims, size) => constant(float, dims, new Float32Array(count(dims)).map(() => size * (Math.random() - 0.5)));
  const apply = (opType, inputs, { outputs = 1, domain, ...whole } = {}) => {
    const output = Array.from({ length: outputs }, (_, index) => `n${node.length}_${index}`);
    node.push({ opType, domain, input: inputs, output, attribute: Object.entries(whole).map(([name, i]) => ({ name, i, type: 2 })) });
    return outputs === 1 ? output[0] : output;
  };
  const shaped = (value, ...dims) => apply("Reshape", [value, constant(int64, [dims.length], BigInt64Array.from(dims, BigInt))]);
  const split = (value, outputs) => apply("Split", [value], { axis: 1, outputs });
  const join = (...values) => apply("Concat", values, { axis: 1 });
  const normalised = (value) => apply("SimplifiedLayerNormalization", [value, noise([width], 2)], { axis: 1 });
  const linear = (value, inputs, outputs) => {
    if (format === "float") return apply("MatMul", [value, noise([inputs, outputs], inputs ** -0.5)]);
    if (format === "int4") {
      const block = inputs % 128 ? 64 : 128;
      const pairs = constant(uint8, [outputs, inputs / block, block / 2], new Uint8Array((inputs * outputs) / 2).map(() => 256 * Math.random()));
      // The fourth level of accuracy, the fastest, rounds the inputs to 8 bits.
      const form = { domain: "com.microsoft", K: inputs, N: outputs, bits: 4, block_size: block, accuracy_level: 4 };
      return apply("MatMulNBits", [value, pairs, noise([(outputs * inputs) / block], inputs ** -0.5 / 8)], form);
    }
    const codes = constant(int8, [inputs, outputs], new Int8Array(inputs * outputs).map(() => 254 * Math.random() - 127));
    return apply("DynamicQuantizeMatMul", [value, codes, constant(float, [], Float32Array.of(inputs ** -0.5 / 254))], { domain: "com.microsoft" });
  };
  const gated = (stream, sublayer) => {
    const [reset, update] = split(apply("Sigmoid", [linear(join(stream, sublayer), 2 * width, 2 * width)]), 2);
    const candidate = apply("Tanh", [linear(join(apply("Mul", [reset, stream]), sublayer), 2 * width, width)]);
    return apply("Add", [stream, apply("Mul", [update, apply("Sub", [candidate, stream])])]);
  };

  let stream = "word";
  for (let layer = 0; layer < layers; ++layer) {
    const query = shaped(split(linear(normalised(stream), width, 3 * width), 3)[0], heads, 1, headWidth);
    // The memory is constant too, which spares the runtime copying it in at each step.
    const [keys, distances] = [0, 1].map(() => apply("MatMul", [query, noise([heads, headWidth, window], 1)]));
    const mixed = apply("MatMul", [apply("Softmax", [apply("Add", [keys, distances])]), noise([heads, window, headWidth], 1)]);
    stream = gated(stream, linear(shaped(mixed, 1, width), width, width));
    stream = gated(stream, linear(apply("Relu", [linear(normalised(stream), width, 4 * width)]), 4 * width, width));
  }
  const described = (name, dims) => ({ name, type: { tensorType: { elemType: float, shape: { dim: dims.map((dimValue) => ({ dimValue })) } } } });
  const graph = { name: "step", node, initializer, input: [described("word", [1, width])], output: [described(linear(stream, width, 400), [1, 400])] };
  return ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 14 }, { domain: "com.microsoft", version: 1 }], graph }).finish();
}
