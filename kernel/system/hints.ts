/** Lets a loop wait until something may have changed. However many hints come, it looks once. */
export class Hints {
  #pending = false;
  #wake: (() => void) | undefined;

  readonly give = (): void => {
    this.#pending = true;
    this.#wake?.();
  };

  /** Returns at the next hint or after `timeoutMs`, and always lets the event loop turn. */
  async next(timeoutMs: number): Promise<void> {
    if (!this.#pending) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, timeoutMs);
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    await new Promise(setImmediate);
    this.#pending = false;
    this.#wake = undefined;
  }
}
