import type { Compute, Sighting, Work } from './compute.ts';
import type { Runners } from './runners.ts';

/** Jobs on the supervisor's own machine, in order, a number at a time. */
export class LocalCompute implements Compute {
  readonly #runners: Runners;
  readonly #slots: number;
  /** Jobs known not to have started, so that a long queue costs no file access. */
  readonly #queued = new Set<string>();

  constructor(runners: Runners, slots: number) {
    this.#runners = runners;
    this.#slots = slots;
  }

  async reconcile(work: Work[]): Promise<Map<string, Sighting>> {
    const sightings = new Map<string, Sighting>();
    for (const job of work) sightings.set(job.id, await this.#look(job));
    let free = this.#slots - [...sightings.values()].filter(({ state }) => state === 'running').length;
    for (const job of work) {
      if (free <= 0) break;
      if (!this.#queued.delete(job.id)) continue;
      await job.prepare();
      this.#runners.start(job.folder);
      sightings.set(job.id, { state: 'running' });
      free--;
    }
    return sightings;
  }

  async #look(job: Work): Promise<Sighting> {
    if (job.cancelled) {
      this.#queued.delete(job.id);
      await this.#runners.cancel(job.folder);
    }
    if (this.#queued.has(job.id)) return { state: 'waiting' };
    const sighting = await this.#runners.look(job.folder, job.seconds);
    if (sighting.state !== 'waiting') return sighting;
    // The claim of a job that started just before a power cut may not have reached the disk.
    if (job.started) return { state: 'lost', cause: 'its runner left no trace' };
    this.#queued.add(job.id);
    return sighting;
  }
}
