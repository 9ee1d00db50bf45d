import type { Client } from './client.ts';

const RETRY_MS = 2000;
const GIVE_UP_MS = 20_000;
const IDS_A_CALL = 2000;

/** Gathers what is to be cancelled into one scancel, and repeats that until it works. */
export class Canceller {
  readonly #client: Client;
  readonly #wanted = new Set<string>();
  readonly #done = new Set<string>();
  #notBefore = 0;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Whether Slurm has been told of all these ids. Those that it has not are noted for the next call. */
  cancel(ids: string[]): boolean {
    const untold = ids.filter((id) => !this.#done.has(id));
    for (const id of untold) this.#wanted.add(id);
    return untold.length === 0;
  }

  hasWaitedEnough(since: number): boolean {
    return performance.now() - since > GIVE_UP_MS;
  }

  /** The next call, if one is due. */
  next(): (() => Promise<void>) | undefined {
    if (this.#wanted.size === 0 || performance.now() < this.#notBefore) return undefined;
    const ids = [...this.#wanted].slice(0, IDS_A_CALL);
    // What nobody asks for again after a failure is given up.
    for (const id of ids) this.#wanted.delete(id);
    return async () => {
      const { code } = await this.#client.call(['scancel', '--quiet', ...joinTasks(ids)]);
      if (code !== 0) this.#notBefore = performance.now() + RETRY_MS;
      for (const id of code === 0 ? ids : []) {
        this.#done.add(id);
        this.#wanted.delete(id);
      }
    };
  }
}

/** `12_3` and `12_5` become `12_[3,5]`, which is one request to the controller. */
function joinTasks(ids: string[]): string[] {
  const tasks = new Map<string, string[]>();
  for (const [job = '', ...task] of ids.map((id) => id.split('_')))
    tasks.set(job, [...(tasks.get(job) ?? []), ...task]);
  return [...tasks].map(([job, indexes]) => (indexes.length > 0 ? `${job}_[${indexes}]` : job));
}
