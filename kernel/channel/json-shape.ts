import { bounds } from '../system/bounds.ts';

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Whether JSON has far more parts than any request. Parsed, a megabyte of `{},` takes tens of megabytes. */
export function isTooIntricate(json: Buffer): boolean {
  let [containers, values, inString] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === COMMA) values++;
    else if (byte === BRACKET || byte === BRACE) containers++;
  }
  return containers > bounds.requestContainers || values > bounds.requestValues;
}
