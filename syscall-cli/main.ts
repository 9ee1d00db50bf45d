import { quote } from '../shared/text.ts';
import { asksForHelp, checkEncoding, parseArguments } from './arguments.ts';
import { toolCommand } from './channel/location.ts';
import { Failure, refuse } from './failure.ts';
import { toolHelp, verbHelp } from './help.ts';
import { print, printError } from './output.ts';
import { verbs } from './verbs/index.ts';

/** Runs one command line of the tool. */
async function main([name, ...words]: string[]): Promise<void> {
  if (name === undefined) refuse(`A verb is required.\n\n${toolHelp(verbs)}`);
  if (name === 'help' || asksForHelp(name)) {
    return print(words[0] === undefined ? toolHelp(verbs) : verbHelp(verbNamed(words[0])));
  }
  const verb = verbNamed(name);
  checkEncoding(words);
  const given = parseArguments(verb, words);
  if (given === 'help') return print(verbHelp(verb));
  await verb.run(given);
}

function verbNamed(name: string) {
  const names = verbs.map((verb) => verb.name).join(', ');
  return (
    verbs.find((verb) => verb.name === name) ??
    refuse(`The verb must be one of ${names}, got ${quote(name)}. See ${toolCommand('--help')}.`)
  );
}

main(process.argv.slice(2)).catch((error: unknown) => {
  printError(`syscall: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = error instanceof Failure ? error.exitCode : 1;
});
