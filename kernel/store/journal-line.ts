// A line is an event as JSON, with a last field `crc`: the CRC-32 of every byte before that field.
import { crc32 } from 'node:zlib';
import type { Event } from '../climb/events.ts';

const suffixOf = (head: string | Buffer) => `,"crc":"${crc32(head).toString(16).padStart(8, '0')}"}`;
const SUFFIX_BYTES = suffixOf('').length;

export function encodeLine(event: Event): string {
  const head = JSON.stringify(event).slice(0, -1);
  return `${head}${suffixOf(head)}\n`;
}

export function isIntact(line: Buffer): boolean {
  const headBytes = line.length - SUFFIX_BYTES;
  return headBytes > 0 && line.toString('latin1', headBytes) === suffixOf(line.subarray(0, headBytes));
}
