/** Text as editors save it: UTF-8 or UTF-16, with or without a BOM, with any line ends. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes).replace(/\r\n?/g, '\n');
}

function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) {
    return new TextDecoder('utf-16le').decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Streaming keeps Node from its fast path, which reads this encoding as Latin-1.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}
