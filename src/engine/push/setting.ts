import { Problem, type Push } from '../../contract/index.ts';

/**
 * The complaints never quote the URL, which may hold a token. Its address is not judged here: that depends on what
 * a name resolves to, and on the settings of the instance that dials it.
 */
export function checkPushUrl(url: string): void {
  const fault = faultOf(url);
  if (fault) throw new Problem('invalid_request', `\`push.url\` ${fault}.`);
}

function faultOf(url: string): string | undefined {
  // The parser would drop or mend these without a word, and so call another URL than the one that is shown.
  if (/[\s\p{Cc}\\]/u.test(url)) return 'has a space, a control character or a backslash. Percent-encode it';
  if (!/^https?:\/\/[^/]/i.test(url) || !URL.canParse(url)) {
    return 'must be an http or https URL, such as https://example.com/jobs';
  }
  return new URL(url).port === '0' ? 'has the port 0. Give one from 1 to 65535' : undefined;
}

/** A queue, or a change to one, for eyes that may not see `push.url`. */
export function withoutPushUrl<Settings extends { push?: Push | null }>(settings: Settings): Settings {
  if (!settings.push) return settings;
  const { url: _url, ...push } = settings.push;
  return { ...settings, push };
}
