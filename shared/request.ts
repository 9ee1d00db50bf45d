import * as v from 'valibot';
import { limits } from './limits.ts';
import { byteLength, quote } from './text.ts';

const NAME = new RegExp(`^[a-z0-9][a-z0-9._-]{0,${limits.nameCharacters - 1}}$`);
const JOB_ID = /^\d{1,9}-[\w.@-]{1,60}$/;
export const ENV_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/;

const expected = (what: string) => (issue: { input: unknown }) => `must be ${what}, got ${quote(issue.input)}`;

/** An object with exactly these fields. */
function fields<const Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `is not a known field; the fields are ${Object.keys(entries).join(', ')}`;
    return issue.expected === 'Object' ? expected('an object')(issue) : 'is required';
  });
}

/** A string that can pass through `exec` unchanged. */
const word = v.pipe(
  v.string(expected('a string')),
  v.check((text) => !/[\0\ud800-\udfff]/u.test(text), 'must hold no NUL and no half of a surrogate pair'),
);

const text = (characters: number) =>
  v.pipe(
    v.string(expected('a string')),
    v.check(
      (value) => [...value].length <= characters,
      (issue) => `must be at most ${characters} characters, got ${[...issue.input].length}; shorten it`,
    ),
  );

const list = <Item extends v.GenericSchema>(item: Item, most: number) =>
  v.pipe(
    v.array(item, expected('a list')),
    v.maxLength(most, (issue) => `must hold at most ${most} entries, got ${issue.input.length}`),
  );

/** Whether a path stays below the folder that it is relative to, and has one spelling only. */
export function isPlainPath(path: string): boolean {
  const plainPart = (part: string) => part !== '' && part !== '.' && part !== '..';
  return !/^~|[\\\0]/.test(path) && byteLength(path) <= limits.pathBytes && path.split('/').every(plainPart);
}

const path = v.pipe(
  word,
  v.check(
    isPlainPath,
    expected('a path relative to the repository, with no empty, "." or ".." part, backslash or leading "~"'),
  ),
);

const isEnv = (input: unknown): input is Record<string, string> =>
  typeof input === 'object' &&
  input !== null &&
  !Array.isArray(input) &&
  Object.entries(input).every(([name, value]) => ENV_NAME.test(name) && v.is(word, value));

// Not v.record, which drops keys such as "constructor" without a word.
const env = v.pipe(
  v.custom<Record<string, string>>(isEnv, expected('variable names (letters, digits and _) with string values')),
  v.check(
    (variables) => byteLength(Object.entries(variables).flat().join('=')) <= limits.envBytes,
    `must be at most ${limits.envBytes} bytes; put long values in a file`,
  ),
);

const argv = v.pipe(
  v.array(word, expected('a list of strings')),
  v.check((words) => Boolean(words[0]), 'must start with the program to run'),
  v.check(
    (words) => byteLength(words.join(' ')) <= limits.argvBytes,
    `must be at most ${limits.argvBytes} bytes; put long input in a file`,
  ),
);

const positiveNumber = expected('a positive number');

const whole = (least: number, most: number) => {
  const message = expected(`a whole number from ${least} to ${most}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
};

const flag = v.boolean(expected('true or false'));

const jobId = v.pipe(v.string(expected('a string')), v.regex(JOB_ID, expected("a job's id, such as 1-wide")));

/** `JOB:PATH` in its two parts. */
export function splitInput(input: string): { job: string; path: string } {
  const [job = '', ...rest] = input.split(':');
  return { job, path: rest.join(':') };
}

const input = v.pipe(
  word,
  v.check(
    (value) => JOB_ID.test(splitInput(value).job) && isPlainPath(splitInput(value).path),
    expected("JOB:PATH, an earlier job's id and one of its artifacts, such as 1-wide:out/model.bin"),
  ),
);

const launchFields = fields({
  name: v.pipe(
    v.string(expected('a string')),
    v.regex(NAME, expected(`1 to ${limits.nameCharacters} of a-z, 0-9, ".", "_" and "-", starting with a-z or 0-9`)),
  ),
  argv: v.optional(argv),
  benchmark: v.optional(flag),
  seed: v.optional(whole(0, 2 ** 32 - 1)),
  minutes: v.optional(v.pipe(v.number(positiveNumber), v.finite(positiveNumber), v.gtValue(0, positiveNumber))),
  artifacts: v.optional(list(path, limits.artifactsPerLaunch)),
  input: v.optional(list(input, limits.inputsPerLaunch)),
  array: v.optional(whole(1, limits.tasksPerSweep)),
  concurrency: v.optional(whole(1, limits.tasksPerSweep)),
  gpus: v.optional(whole(0, limits.gpusPerJob)),
  /** Runs on the tree that the `pin` call of this name recorded. */
  pin: v.optional(flag),
  env: v.optional(env),
  why: v.optional(text(limits.textCharacters)),
});

export const launchSchema = v.pipe(
  launchFields,
  v.forward(
    v.check(({ array, concurrency }) => concurrency === undefined || array !== undefined, 'goes only with array'),
    ['concurrency'],
  ),
  v.forward(
    v.check(({ argv, benchmark }) => argv !== undefined || benchmark === true, 'is required'),
    ['argv'],
  ),
  v.forward(
    v.check(({ argv, benchmark }) => !(argv && benchmark), 'must be left out: the benchmark has its own'),
    ['argv'],
  ),
  v.forward(
    v.check(({ seed, benchmark }) => seed === undefined || benchmark === true, 'goes only with benchmark'),
    ['seed'],
  ),
);

const someText = (characters: number = limits.textCharacters) =>
  v.pipe(
    text(characters),
    v.check((value) => value.trim() !== '', 'must not be empty'),
  );

const submit = v.optional(fields({ message: someText() }));

const repeatedName = (launches: { name: string }[]) =>
  launches.map(({ name }) => name).find((name, index, names) => names.indexOf(name) !== index);

const envelope = {
  abi: v.optional(v.literal(1, expected('1'))),
  id: v.optional(v.pipe(v.string(expected('a string')), v.regex(/^.{1,128}$/, expected('1 to 128 characters')))),
};

export const WAKE_MODES = ['all', 'any', 'failure'] as const;
export type WakeMode = (typeof WAKE_MODES)[number];

const sleepSchema = fields({
  ...envelope,
  type: v.literal('sleep'),
  launches: v.pipe(
    list(launchSchema, limits.launchesPerSleep),
    v.check(
      (launches) => repeatedName(launches) === undefined,
      (issue) => `must have different names, got ${quote(repeatedName(issue.input))} twice`,
    ),
  ),
  note: v.optional(text(limits.textCharacters)),
  submit,
  wake: v.optional(v.picklist(WAKE_MODES, expected(`one of ${WAKE_MODES.join(', ')}`))),
});

const finishSchema = fields({
  ...envelope,
  type: v.literal('finish'),
  launches: v.optional(v.strictTuple([], 'must be empty in a finish; send a sleep to run jobs')),
  note: v.optional(text(limits.textCharacters)),
  report: v.optional(text(limits.reportCharacters)),
  submit,
});

const restoreSchema = fields({ ...envelope, type: v.literal('restore'), job: v.optional(jobId) });

const pinSchema = fields({ ...envelope, type: v.literal('pin'), name: launchFields.entries.name });

const killSchema = fields({ ...envelope, type: v.literal('kill'), job: jobId });

const learnedSchema = fields({ ...envelope, type: v.literal('learned'), text: someText() });

const findingSchema = fields({
  file: someText(limits.pathBytes),
  line: v.optional(whole(1, 2 ** 31)),
  summary: someText(limits.summaryCharacters),
  blocking: v.optional(flag),
});

const concludeSchema = fields({
  ...envelope,
  type: v.literal('conclude'),
  findings: v.optional(list(findingSchema, limits.findings)),
});

const requestTypes = [
  sleepSchema,
  finishSchema,
  restoreSchema,
  pinSchema,
  killSchema,
  learnedSchema,
  concludeSchema,
] as const;

const requestSchema = v.variant('type', requestTypes, (issue) =>
  issue.expected === 'Object'
    ? expected('an object')(issue)
    : expected(`one of ${requestTypes.map(({ entries }) => entries.type.literal).join(', ')}`)(issue),
);

export type Launch = v.InferOutput<typeof launchSchema>;
export type SleepRequest = v.InferOutput<typeof sleepSchema>;
export type Finding = v.InferOutput<typeof findingSchema>;
export type Request = v.InferOutput<typeof requestSchema>;

/** The first thing wrong with a value: where (`launches.0.name`), and a phrase that follows that name. */
export interface Fault {
  field: string;
  problem: string;
}

export type Checked<Value> = { ok: true; value: Value } | ({ ok: false } & Fault);

export function check<Schema extends v.GenericSchema>(schema: Schema, input: unknown): Checked<v.InferOutput<Schema>> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return { ok: true, value: result.output };
  const [issue] = result.issues;
  return { ok: false, field: v.getDotPath(issue) ?? 'the request', problem: issue.message };
}

/** The one check of a request's shape, for the tool and the kernel alike. */
export function checkRequest(input: unknown): Checked<Request> {
  return check(requestSchema, input);
}
