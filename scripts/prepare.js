// Makes dist/ for a package: npm runs this on `pack`, and in its own clone when it installs from a git URL.
import { fileURLToPath } from 'node:url';
import { ensurePackages } from './ensure/packages.js';
import { fail, succeeds } from './ensure/steps.js';

const cwd = fileURLToPath(new URL('..', import.meta.url));

// npm would link its temporary clone into the global folder, over what it is unpacking there, and then delete it.
const { _PACOTE_NO_PREPARE_: inClone, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (inClone && global === 'true' && copies !== 'true') {
  fail('npm cannot install a git URL globally as it is. Add a flag: npm install --global --install-links git+URL');
}

// With --global, npm leaves the development packages out of that clone.
ensurePackages(cwd);
for (const script of [['scripts/build.js', '--clean'], ['node_modules/typescript/bin/tsc']]) {
  if (!succeeds([process.execPath, ...script], { cwd })) fail('The build failed. Mend what it reports above.');
}
