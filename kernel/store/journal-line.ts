// A line is an event as JSON, with a last field `crc`: the CRC-32 of every byte before that field.
import { crc32 } from 'node:zlib';
import type { Event } from '../climb/events.ts';

const SUFFIX_BYTES = ',"crc":"00000000"}'.length;

export function encodeLine(event: Event): string {
  const head = JSON.stringify(event).slice(0, -1);
  return `${head},"crc":"${crc32(head).toString(16).padStart(8, '0')}"}\n`;
}

export function isIntact(line: Buffer): boolean {
  const headBytes = line.length - SUFFIX_BYTES;
  if (headBytes <= 0) return false;
  const stated = Number.parseInt(line.toString('latin1', line.length - 10, line.length - 2), 16);
  return stated === crc32(line.subarray(0, headBytes));
}
