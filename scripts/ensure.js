// Usage: node scripts/ensure.js [run|test|bench]
// Installs and builds whatever is missing for that purpose, and says nothing if nothing is.
// It runs before any package is installed, so it imports none.
import { fileURLToPath } from 'node:url';
import { ensureBuild } from './ensure/build.js';
import { ensurePackages } from './ensure/packages.js';
import { ensurePrograms } from './ensure/programs.js';
import { fail } from './ensure/steps.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const [purpose = 'run'] = process.argv.slice(2);
if (!['run', 'test', 'bench'].includes(purpose)) fail(`The purpose must be run, test or bench, got "${purpose}".`, 2);

ensurePrograms(purpose);
ensurePackages(root);
ensureBuild(root);
