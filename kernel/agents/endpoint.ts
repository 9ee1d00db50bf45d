// The two makers disagree on whether a base URL holds "/v1". Either spelling is taken for both.

/** What "/v1/messages" is added to. */
export function anthropicRoot(baseUrl: string): string {
  return baseUrl.replace(/(\/v1)?\/*$/, '');
}

/** What "/responses" is added to. */
export function openaiRoot(baseUrl: string): string {
  const url = baseUrl.replace(/\/+$/, '');
  return /^\w+:\/\/[^/]+$/.test(url) ? `${url}/v1` : url;
}
