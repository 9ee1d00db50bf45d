import { count } from '../../shared/text.ts';
import type { Compute, Sighting, Work } from './compute.ts';
import { findGpus, type Gpu, gpuVariables } from './gpus.ts';
import { isWritten } from './job-folder.ts';
import type { Pool } from './pool.ts';
import type { Runners } from './runners.ts';

const WAITING: Sighting = { state: 'waiting' };
const WAITS = {
  'a slot': WAITING,
  'a GPU': { state: 'waiting', reason: 'waiting for a GPU' },
  'other climbs': { state: 'waiting', reason: 'waiting for other climbs' },
} as const;
const ASK_AGAIN_MS = 5000;

/** Jobs on the supervisor's own machine, in order, as far as its slots and GPUs go. */
export class LocalCompute implements Compute {
  readonly #runners: Runners;
  readonly #pool: Pool;
  readonly #configuredGpus: string[] | undefined;
  #gpus: Gpu[] = [];
  #askedAt = -Infinity;
  /** Jobs known not to have started, so that a long queue costs no file access. */
  readonly #queued = new Set<string>();

  constructor(runners: Runners, pool: Pool, configuredGpus: string[] | undefined) {
    this.#runners = runners;
    this.#pool = pool;
    this.#configuredGpus = configuredGpus;
  }

  async misfit({ gpus }: Pick<Work, 'gpus'>): Promise<string | undefined> {
    const here = (await this.#devices(gpus)).length;
    return gpus > here ? `needs ${count(gpus, 'GPU')}, and this machine offers ${here}` : undefined;
  }

  async reconcile(work: Work[]): Promise<Map<string, Sighting>> {
    const sightings = new Map<string, Sighting>();
    for (const job of work) {
      sightings.set(job.id, this.#queued.has(job.id) && !job.cancelled ? WAITING : await this.#look(job));
    }
    const running = work.filter(({ id }) => sightings.get(id)?.state === 'running');
    this.#pool.retain(new Set(running.map(({ folder }) => folder)));
    await this.#startWhatFits(work, running, sightings);
    return sightings;
  }

  [Symbol.dispose](): void {
    this.#pool[Symbol.dispose]();
  }

  async #look(job: Work): Promise<Sighting> {
    this.#queued.delete(job.id);
    // No runner can start what was never written.
    if (job.cancelled && !job.started && !isWritten(job.folder)) return { state: 'ended', seconds: 0 };
    if (job.cancelled) await this.#runners.cancel(job.folder);
    const sighting = await this.#runners.look(job.folder, job.seconds);
    if (sighting.state !== 'waiting') return sighting;
    // The claim of a job that started just before a power cut may not have reached the disk.
    if (job.started) return { state: 'lost', cause: 'its runner left no trace' };
    // The climb may have been resumed on a smaller machine.
    const misfit = await this.misfit(job);
    if (misfit) return { state: 'lost', cause: `it ${misfit}` };
    this.#queued.add(job.id);
    return sighting;
  }

  /** A job that waits for a GPU holds up later ones that need any, and no others. */
  async #startWhatFits(work: Work[], running: Work[], sightings: Map<string, Sighting>): Promise<void> {
    const inSweep = new Map<string | undefined, number>();
    const note = ({ sweep }: Work) => inSweep.set(sweep?.id, (inSweep.get(sweep?.id) ?? 0) + 1);
    running.forEach(note);
    const blocked: { plain?: Sighting; gpu?: Sighting; gpus: number } = { gpus: 0 };
    for (const job of work) {
      if (!this.#queued.has(job.id) || (job.sweep && (inSweep.get(job.sweep.id) ?? 0) >= job.sweep.concurrency))
        continue;
      const kind = job.gpus > 0 ? 'gpu' : 'plain';
      const sighting = blocked[kind] ?? (await this.#start(job));
      sightings.set(job.id, sighting);
      if (sighting.state === 'running') note(job);
      else {
        // Who is in the way changes with every job, so only the first in line is told.
        blocked[kind] = sighting === WAITS['other climbs'] ? WAITING : sighting;
        blocked.gpus ||= job.gpus;
      }
    }
    this.#pool.announce(
      blocked.plain || blocked.gpu ? { slot: blocked.plain !== undefined, gpus: blocked.gpus } : null,
    );
  }

  async #start(job: Work): Promise<Sighting> {
    const gpus = await this.#devices(job.gpus);
    const granted = await this.#pool.acquire(
      job.folder,
      job.gpus,
      gpus.map(({ device }) => device),
    );
    if ('waitingFor' in granted) return WAITS[granted.waitingFor];
    await job.prepare();
    this.#queued.delete(job.id);
    this.#runners.start(job.folder, gpuVariables(gpus.filter(({ device }) => granted.gpus.includes(device))));
    return { state: 'running' };
  }

  /** Asking the driver takes seconds, so a climb that needs no GPU never does. */
  async #devices(needed: number): Promise<Gpu[]> {
    // A driver that did not answer once may do so later.
    if (needed > 0 && this.#gpus.length === 0 && performance.now() - this.#askedAt > ASK_AGAIN_MS) {
      this.#gpus = await findGpus(this.#configuredGpus);
      this.#askedAt = performance.now();
    }
    return this.#gpus;
  }
}
