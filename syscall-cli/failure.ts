/** An end that the tool foresaw. Its message names the next step. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Ends with exit 2: nothing has changed, and the same line would be refused again. */
export function refuse(reason: string): never {
  throw new Failure(reason, 2);
}

/** Ends with exit 75: something did not answer, and the same line may work later. */
export function giveUp(reason: string): never {
  throw new Failure(reason, 75);
}

/** The code of a failed system call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
