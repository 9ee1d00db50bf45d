type Work = () => void | Promise<void>;

/** Work that goes on beside the loop, so that nothing slow holds up a stop. One task of a name runs at a time. */
export class Tasks {
  readonly #running = new Map<string, { done: Promise<void>; askedAgain: boolean }>();
  readonly #hint: () => void;
  readonly #fail: (error: unknown) => void;
  readonly #perform: (work: Work) => ReturnType<Work>;

  /** Every task runs through `perform`. */
  constructor(hint: () => void, fail: (error: unknown) => void, perform: (work: Work) => ReturnType<Work>) {
    this.#perform = perform;
    this.#hint = hint;
    this.#fail = fail;
  }

  run(name: string, work: Work): void {
    const running = this.#running.get(name);
    if (running) {
      // The facts may have changed since it looked.
      running.askedAgain = true;
      return;
    }
    const done = (async () => this.#perform(work))()
      .catch(this.#fail)
      .finally(() => {
        if (this.#running.get(name)?.askedAgain) this.#hint();
        this.#running.delete(name);
      });
    this.#running.set(name, { done, askedAgain: false });
  }

  has(name: string): boolean {
    return this.#running.has(name);
  }

  /** Waits for the tasks that run now, but for one. */
  async settle(except?: string): Promise<void> {
    await Promise.all([...this.#running].filter(([name]) => name !== except).map(([, { done }]) => done));
  }
}
