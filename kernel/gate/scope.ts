import picomatch from 'picomatch';
import type { Scope } from '../config/benchmark.ts';

/** Whether the author may change a path. With no [scope], all but the configuration is allowed. */
export function scopeTest(scope: Scope | undefined): (path: string) => boolean {
  const allowed = scope ? matcher(scope.allow) : () => true;
  const denied = matcher(['belay.toml', ...(scope?.deny ?? [])]);
  return (path) => allowed(path) && !denied(path);
}

/** A pattern without a wildcard also covers what lies below the folder that it names. */
function matcher(patterns: string[]): (path: string) => boolean {
  const plain = patterns.map((pattern) => pattern.replace(/^(\.\/)+|\/+$/g, '').replace(/^\.?$/, '**'));
  const globs = plain.flatMap((pattern) => (pattern.includes('*') ? [pattern] : [pattern, `${pattern}/**`]));
  // Without the flag s, a name with a line break in it would slip past `**`.
  const expressions = globs.map((glob) =>
    picomatch.makeRe(glob, { dot: true, nonegate: true, windows: false, flags: 's' }),
  );
  return (path) => plain.includes(path) || expressions.some((expression) => expression.test(path));
}
