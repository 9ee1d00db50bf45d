// Usage: [SEED=n] node check.js [name=value]...
// A model could lower bits per byte by handing out more probability than there is. This catches it.
import { readSettings, splitBook } from './input.js';
import { createModel } from './model.js';

const TRAINING_BYTES = 50_000;
const POSITIONS = 1000;
const TOLERANCE = 1e-6;

const { training, heldOut } = splitBook();
const model = createModel(TRAINING_BYTES + POSITIONS, readSettings());
for (const byte of training.subarray(0, TRAINING_BYTES)) model.train(byte);

for (const [position, byte] of heldOut.subarray(0, POSITIONS).entries()) {
  const probabilities = Array.from({ length: 256 }, (_, next) => model.probability(next));
  const sum = probabilities.reduce((total, probability) => total + probability);
  const least = Math.min(...probabilities);
  if (!(least > 0 && Math.abs(sum - 1) <= TOLERANCE)) {
    console.error(`Probabilities must be positive and sum to 1. At byte ${position}: sum ${sum}, least ${least}.`);
    process.exit(1);
  }
  model.observe(byte);
}

console.log(`ok: probabilities sum to 1 at ${POSITIONS} positions`);
