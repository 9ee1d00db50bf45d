import { quote } from '../shared/text.ts';
import { asksForHelp, checkEncoding, parseArguments } from './arguments.ts';
import { readBudget } from './channel/budget.ts';
import { toolCommand } from './channel/location.ts';
import { Failure, refuse } from './failure.ts';
import { toolHelp, verbHelp } from './help.ts';
import { print, printError } from './output.ts';
import { verbs as allVerbs, isOwnVerb } from './verbs/index.ts';

const budget = readBudget();
const verbs = allVerbs.filter((verb) => isOwnVerb(verb, budget));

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
  const foreign = allVerbs.find((verb) => verb.name === name && !verbs.includes(verb));
  if (foreign) refuse(`${name} is the ${foreign.role ?? 'author'}'s verb. Yours are ${names}.`);
  return (
    verbs.find((verb) => verb.name === name) ??
    refuse(`The verb must be one of ${names}, got ${quote(name)}. See ${toolCommand('--help')}.`)
  );
}

main(process.argv.slice(2)).catch((error: unknown) => {
  printError(`syscall: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = error instanceof Failure ? error.exitCode : 1;
});
