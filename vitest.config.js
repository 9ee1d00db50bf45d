import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      // The build imports prompts and shell scripts as strings; so must the tests.
      name: 'text-files',
      transform: (text, id) => (/\.(mustache|sh)$/.test(id) ? `export default ${JSON.stringify(text)};` : null),
    },
  ],
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most tests wait for real processes, so more workers than cores pays.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    maxConcurrency: 3,
  },
});
