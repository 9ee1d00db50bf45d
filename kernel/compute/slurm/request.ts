// What a job asks of Slurm.
import type { Config } from '../../config/schema.ts';
import type { Work } from '../compute.ts';

export type SlurmConfig = NonNullable<Config['compute']['slurm']>;
export type Need = Pick<Work, 'gpus' | 'seconds'>;

/** The runner keeps the job's own limit. This is for what it does untimed, such as copying trees. */
export const SLACK_MINUTES = 5;

export function minutesFor({ seconds }: Need): number {
  return Math.ceil(seconds / 60) + SLACK_MINUTES;
}

/** sbatch's options. Of two that disagree it takes the last, so `extra_args` come first. */
export function requestOf(slurm: SlurmConfig, need: Need): string[] {
  const options = {
    partition: slurm.partition,
    account: slurm.account,
    qos: slurm.qos,
    'cpus-per-task': slurm.cpus,
    mem: slurm.memory_gb && `${Math.ceil(slurm.memory_gb * 1024)}M`,
    gres: need.gpus > 0 ? ['gpu', slurm.gpu_type ?? [], need.gpus].flat().join(':') : undefined,
    time: minutesFor(need),
    nodes: 1,
    ntasks: 1,
    chdir: '/',
    // All of an environment that holds next to nothing. Any other value makes Slurm load the user's login profile.
    export: 'ALL',
  };
  return [
    ...(slurm.extra_args ?? []),
    ...Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
    // A job runs once. A requeued one would wait its turn again, only to find itself claimed.
    '--no-requeue',
  ];
}
