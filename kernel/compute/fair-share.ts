// Who gets the next slot and the next GPU of a machine. Every supervisor works this out for itself.

export interface Lease {
  /** The job's folder. */
  folder: string;
  /** Device files. */
  gpus: string[];
}

/** What a climb waits for: a slot for a job with no GPU, and the GPUs of its first job that needs any. */
export interface Want {
  slot: boolean;
  gpus: number;
  /** Since it was last served. */
  since: number;
}

/** One climb's part in the machine. */
export interface Share {
  climb: string;
  slots: number;
  /** The GPUs that it may use. */
  devices: string[];
  leases: Lease[];
  want: Want | null;
}

export type Grant = { gpus: string[] } | { waitingFor: 'a slot' | 'a GPU' | 'other climbs' };

/** The machine has as many slots as the most generous climb says, and each climb stays within its own number. */
export function spareSlots(shares: Share[]): number {
  const active = shares.filter(({ leases, want }) => leases.length > 0 || want);
  return Math.max(0, ...active.map(({ slots }) => slots)) - active.reduce((sum, { leases }) => sum + leases.length, 0);
}

/** Whether `own` may start a job with so many GPUs now. The climb that holds least goes first, then the one that waited longest. */
export function grant(own: Share, others: Share[], gpus: number): Grant {
  if (own.leases.length >= own.slots) return { waitingFor: 'a slot' };
  const taken = new Set([own, ...others].flatMap(({ leases }) => leases.flatMap((lease) => lease.gpus)));
  let slots = spareSlots([own, ...others]);
  const free = (share: Share) => share.devices.filter((device) => !taken.has(device));
  for (const rival of others.filter((other) => isAhead(other, own))) {
    const [wanted, available] = [rival.want?.gpus ?? 0, free(rival)];
    if (rival.want?.slot || available.length >= wanted) slots--;
    // Set aside even when they are too few, or small jobs would keep a large one waiting for ever.
    for (const device of available.slice(0, wanted)) taken.add(device);
  }
  if (free(own).length < gpus) return { waitingFor: 'a GPU' };
  return slots > 0 ? { gpus: free(own).slice(0, gpus) } : { waitingFor: 'other climbs' };
}

function isAhead(other: Share, own: Share): boolean {
  if (!other.want || other.leases.length >= other.slots) return false;
  const order =
    other.leases.length - own.leases.length ||
    other.want.since - (own.want?.since ?? Infinity) ||
    (other.climb < own.climb ? -1 : 1);
  return order < 0;
}

/** Whether two climbs have just taken the same thing. */
export function collides(own: Share, others: Share[], lease: Lease): boolean {
  const theirs = others.flatMap(({ leases }) => leases.flatMap(({ gpus }) => gpus));
  return spareSlots([own, ...others]) < 0 || lease.gpus.some((device) => theirs.includes(device));
}
