/** A job that has not ended, as a back end needs to know it. */
export interface Work {
  id: string;
  folder: string;
  /** The sum of its steps' limits. */
  seconds: number;
  /** Whether the journal says that it started. */
  started: boolean;
  cancelled: boolean;
  /** Writes the job's folder unless that is done. To be called before it starts. */
  prepare(): Promise<void>;
}

export type Sighting =
  | { state: 'waiting' }
  | { state: 'running' }
  /** Its exit record is there. */
  | { state: 'ended' }
  /** It is gone for certain, and left no exit record. */
  | { state: 'lost'; cause: string };

/** Where jobs run. A back end keeps nothing that it cannot find again in the jobs' folders. */
export interface Compute {
  /** Starts what may start, ends what is cancelled, and says by id where each job stands. */
  reconcile(work: Work[]): Promise<Map<string, Sighting>>;
}
