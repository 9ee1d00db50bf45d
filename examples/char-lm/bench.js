// Usage: [SEED=n] node bench.js [name=value]...
// Trains the model and prints how many bits it needs for a byte of held-out text. Lower is better.
import { readSettings, splitBook } from './input.js';
import { createModel } from './model.js';

const settings = readSettings();
const { training, heldOut } = splitBook();
const model = createModel(training.length + heldOut.length, settings);
for (const byte of training) model.train(byte);

let bits = 0;
for (const byte of heldOut) {
  bits -= Math.log2(model.probability(byte));
  model.observe(byte);
}

console.log(`settings: ${JSON.stringify(settings)}`);
console.log(`bits_per_byte: ${(bits / heldOut.length).toFixed(6)}`);
