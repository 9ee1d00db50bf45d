/** Calls to Slurm, which can hang, run beside `reconcile`: one of a kind at a time. */
export class Background implements Disposable {
  readonly #hint: () => void;
  readonly #abort = new AbortController();
  readonly #busy = new Set<string>();
  readonly #errors: unknown[] = [];

  constructor(hint: () => void) {
    this.#hint = hint;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Asks `choose` for work, unless some of this kind is under way. */
  run(kind: string, choose: () => (() => Promise<void>) | undefined): void {
    const work = this.#busy.has(kind) ? undefined : choose();
    if (!work) return;
    this.#busy.add(kind);
    void work()
      .catch((error) => this.#errors.push(error))
      .finally(() => {
        this.#busy.delete(kind);
        this.#hint();
      });
  }

  /** A fault such as a full disk is the supervisor's to deal with. */
  throwIfFailed(): void {
    if (this.#errors.length > 0) throw this.#errors.shift();
  }

  [Symbol.dispose](): void {
    this.#abort.abort();
  }
}
