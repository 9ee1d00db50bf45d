import { BelayError } from '../system/errors.ts';
import { exec, failureOf, findProgram } from '../system/exec.ts';

/** The first with GIT_CONFIG_GLOBAL, which keeps the operator's settings out of the store. */
const LEAST_MINOR = 32;
const ANSWER_MS = 30_000;

/** The version of a git that Belay can use. */
export async function checkGit(): Promise<string> {
  const program = findProgram('git');
  if (!program) throw new BelayError('refused', 'git is not installed. Install it: sudo apt-get install git');
  const answer = await exec([program, '--version'], { timeoutMs: ANSWER_MS, env: process.env });
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(answer.stdout.toString()) ?? [];
  if (answer.code !== 0 || !version) {
    const [kind, remedy] = answer.timedOut ? (['unavailable', 'Try'] as const) : (['refused', 'Install it'] as const);
    throw new BelayError(kind, `${program} does not run: ${failureOf(answer)}. ${remedy} again.`);
  }
  if (Number(major) > 2 || (Number(major) === 2 && Number(minor) >= LEAST_MINOR)) return version;
  throw new BelayError(
    'refused',
    `${program} is git ${version}. Install 2.${LEAST_MINOR} or newer; conda-forge has one.`,
  );
}
