import { type Client, causeOf } from './client.ts';
import { parseQueue, queueCommand, type Row } from './queue.ts';

const SHORTEST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;
const BACKOFF = 1.5;

/** A climb's view of the queue: one call for all its jobs, and fewer calls the longer nothing happens. */
export class Listing {
  /** When the last call that worked began. What was submitted after that may be missing from it. */
  takenAt = -Infinity;
  /** When the last call ended, well or not. */
  receivedAt = -Infinity;
  /** Why the last call failed, if it did. */
  failure: string | undefined;
  readonly #client: Client;
  #names = new Set<string>();
  #rows = new Map<string, Row[]>();
  #pauseMs = SHORTEST_PAUSE_MS;

  constructor(client: Client) {
    this.#client = client;
  }

  get isDue(): boolean {
    return performance.now() - this.receivedAt >= this.#pauseMs;
  }

  /** Something has happened that Slurm can tell more of. A controller that is in trouble is not hurried. */
  hurry(): void {
    if (!this.failure) this.#pauseMs = SHORTEST_PAUSE_MS;
  }

  /** Undefined means unknown, and an empty list that Slurm has no such job. A submit that was repeated may give two. */
  rowsOf(name: string, index: number, since: number): Row[] | undefined {
    if (this.failure || this.takenAt < since || !this.#names.has(name)) return undefined;
    return this.#rows.get(`${name} ${index}`) ?? [];
  }

  async refresh(names: string[]): Promise<void> {
    const began = performance.now();
    this.#pauseMs = Math.min(this.#pauseMs * BACKOFF, LONGEST_PAUSE_MS);
    const result = await this.#client.call(queueCommand(names));
    this.receivedAt = performance.now();
    this.failure = result.code === 0 && !result.cut ? undefined : causeOf(result);
    if (this.failure) return;
    this.takenAt = began;
    this.#names = new Set(names);
    this.#rows = new Map();
    for (const row of parseQueue(result.stdout.toString())) {
      const key = `${row.name} ${row.index}`;
      this.#rows.set(key, [...(this.#rows.get(key) ?? []), row]);
    }
  }
}
