// The supervisor as a process of its own: supervisor.js HOME ID
import { climbPaths } from '../store/paths.ts';
import { BelayError } from '../system/errors.ts';
import { supervise } from './supervise.ts';

const [home = '', id = ''] = process.argv.slice(2);

try {
  await supervise(climbPaths(home, id));
} catch (error) {
  console.error(error instanceof BelayError ? error.message : error);
  process.exitCode = 1;
}
// Tasks that are still under way must not act beside another supervisor.
process.exit();
