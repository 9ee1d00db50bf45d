// The user and password of a repository's URL. They go to git, and into no journal, message or command line.
import { unescape as decode } from 'node:querystring';
import { BelayError } from './errors.ts';

export type Login = Record<string, string>;

// biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
const HELPER = '!f() { printf "username=%s\\npassword=%s\\n" "${BELAY_GIT_USER}" "${BELAY_GIT_PASSWORD}"; }; f';

export function splitLogin(repo: string): { location: string; login?: Login } {
  if (!/^[a-z][a-z0-9+.-]*:\/\/.*@/i.test(repo) || /^file:/i.test(repo)) return { location: repo };
  const url = URL.parse(repo);
  if (!url) {
    throw new BelayError(
      'usage',
      'The repository\'s URL is malformed. In a password, write "/" as %2F and "#" as %23.',
    );
  }
  const login = { user: decode(url.username), password: decode(url.password) };
  url.password = '';
  // Over HTTP a token often stands in the user's place; for ssh the user is part of the address.
  if (!url.protocol.startsWith('http')) return { location: url.href };
  url.username = '';
  return login.user || login.password ? { location: url.href, login } : { location: repo };
}

/** Variables that give git the login for this one server. */
export function loginVariables(location: string, login: Login | undefined): NodeJS.ProcessEnv {
  if (!login) return {};
  const section = `credential.${new URL(location).origin}`;
  const settings = [
    // A user alone may have a password in the operator's own helpers. A password must not be saved in them.
    ...(login.password ? [[`${section}.helper`, '']] : []),
    [`${section}.helper`, HELPER],
    [`${section}.username`, login.user],
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return {
    ...Object.fromEntries(numbered),
    GIT_CONFIG_COUNT: String(first + settings.length),
    BELAY_GIT_USER: login.user,
    BELAY_GIT_PASSWORD: login.password,
  };
}
