import { count } from '../../../shared/text.ts';
import type { Client, Refusal } from './client.ts';
import { secondsOf } from './queue.ts';
import { minutesFor, type Need, requestOf, SLACK_MINUTES, type SlurmConfig } from './request.ts';

/** Why Slurm would not run such a job, found without submitting one. `cause` completes "The job ...". */
export async function tryFit(client: Client, slurm: SlurmConfig, need: Need): Promise<Refusal | undefined> {
  const result = await client.call(['sbatch', ...requestOf(slurm, need), '--test-only'], '#!/bin/sh\n');
  if (result.code === 0) return overTime(client, slurm, need, /in partition (\S+)/.exec(result.stderr)?.[1]);
  const { cause, lasting } = await client.refusalOf(result);
  // The test, unlike a real submit, leaves out the nodes that are down.
  const mayReturn = lasting && /node configuration/.test(cause) && (await fitsAbsentNode(client, slurm, need));
  const asked = `${count(need.gpus, 'GPU')} for ${minutesFor(need)} minutes`;
  const note = mayReturn ? '; a node that could hold it is out of service' : '';
  return { cause: `asks Slurm for ${asked}, and sbatch says: ${cause}${note}`, lasting: lasting && !mayReturn };
}

/** By default Slurm accepts a job that is longer than its partition allows, and lets it wait for ever. */
async function overTime(client: Client, slurm: SlurmConfig, need: Need, chosen?: string): Promise<Refusal | undefined> {
  const partition = slurm.partition ?? chosen;
  // A QOS may lift the partition's limit. If it does not, the job ends on its pending reason.
  if (!partition || slurm.qos) return undefined;
  const limits = await client.ask(['sinfo', '--noheader', `--partition=${partition}`, '--format=%l']);
  const most = Math.max(
    ...(limits ?? '')
      .trim()
      .split('\n')
      .map((limit) => (secondsOf(limit) ?? Infinity) / 60),
  );
  if (minutesFor(need) <= most) return undefined;
  const asked = `${minutesFor(need)} minutes, of which ${SLACK_MINUTES} are for setting up`;
  return { cause: `asks Slurm for ${asked}, and partition ${partition} allows ${most}`, lasting: true };
}

async function fitsAbsentNode(client: Client, slurm: SlurmConfig, { gpus }: Need): Promise<boolean> {
  const partition = slurm.partition ? [`--partition=${slurm.partition}`] : [];
  const nodes = await client.ask(['sinfo', '--noheader', '--Node', ...partition, '--format=%T|%c|%m|%G']);
  if (nodes === undefined) return true;
  return [...nodes.matchAll(/^(\S+)\|(\d+)\|(\d+)\|(.*)$/gm)].some(([, state = '', cpus, megabytes, gres = '']) => {
    const counts = [...gres.matchAll(/\bgpu:(?:[^:,(]+:)?(\d+)/g)].map(([, number]) => Number(number));
    return (
      !/^(idle|mixed|allocated|completing)$/.test(state) &&
      Number(cpus) >= (slurm.cpus ?? 1) &&
      Number(megabytes) >= (slurm.memory_gb ?? 0) * 1024 &&
      counts.reduce((sum, number) => sum + number, 0) >= gpus
    );
  });
}
