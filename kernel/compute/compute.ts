/** A job that has not ended, as a back end needs to know it. */
export interface Work {
  id: string;
  folder: string;
  /** The sum of its steps' limits. */
  seconds: number;
  gpus: number;
  /** For a task of a sweep: the sweep's id, the task's place in it, and how many tasks may run at once. */
  sweep?: { id: string; index: number; concurrency: number };
  /** Whether the journal says that it started. */
  started: boolean;
  cancelled: boolean;
  /** Writes the job's folder unless that is done. To be called before it starts. */
  prepare(): Promise<void>;
}

/** How a scheduler ended a job. Only `failed` and `timed-out` can be the doing of the job's own code. */
export interface Interruption {
  state: 'failed' | 'timed-out' | 'cancelled' | 'lost';
  cause: string;
}

/** What a back end may know of a job's end, beyond its exit record. */
export interface Circumstances {
  interruption?: Interruption;
  /** How long it ran, without its time in a queue. */
  seconds?: number;
  /** The machine that it ran on, where that is not the supervisor's. */
  node?: string;
  /** For the operator. */
  warning?: string;
}

export type Sighting =
  /** `reason` is for people. It goes into the journal whenever it changes. */
  | { state: 'waiting'; reason?: string }
  | { state: 'running' }
  /** Its exit record is there. */
  | ({ state: 'ended' } & Circumstances)
  /** It is gone for certain, and left no exit record. */
  | ({ state: 'lost'; cause: string } & Circumstances);

/** Where jobs run. A back end keeps nothing that it cannot find again on disk. */
export interface Compute extends Disposable {
  /** Starts what may start, ends what is cancelled, and says by id where each job stands. */
  reconcile(work: Work[]): Promise<Map<string, Sighting>>;
  /** Why such a job could never run here, if it could not. It completes "The job ...". */
  misfit(need: Pick<Work, 'gpus' | 'seconds'>): Promise<string | undefined>;
}
