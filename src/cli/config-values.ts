import { readConnectionString } from '../db/postgres/connection-string/read.ts';
import { readRange } from '../push/network/guard.ts';

/** Reads a setting's text, or says what it must be. */
export interface Kind<Value> {
  readonly placeholder: string;
  readonly expected: string;
  /** Keeps the text out of error messages. */
  readonly secret?: boolean;
  read(text: string): Value | undefined;
  /** Points at the part of a bad text that is to blame. That of a secret quotes nothing. */
  faultOf?(text: string): string;
}

export function anyText(placeholder: string): Kind<string> {
  return { placeholder, expected: 'text', read: (text) => text };
}

export function wholeNumber(least: number, most: number): Kind<number> {
  return { ...inRange(/^\d+$/, least, most), expected: `a whole number from ${least} to ${most}` };
}

export function seconds(least: number, most: number): Kind<number> {
  return {
    ...inRange(/^\d+(\.\d+)?$/, least, most),
    expected: `a number of seconds from ${least} to ${most}`,
  };
}

function inRange(form: RegExp, least: number, most: number): Omit<Kind<number>, 'expected'> {
  return {
    placeholder: 'number',
    read: (text) =>
      form.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
  };
}

export function oneOf(placeholder: string, choices: readonly string[]): Kind<string> {
  return {
    placeholder,
    expected: `one of ${choices.join(', ')}`,
    read: (text) => choices.find((choice) => choice === text.toLowerCase()),
  };
}

export const onOrOff: Kind<boolean> = {
  placeholder: 'on|off',
  expected: 'on or off',
  read: (text) =>
    /^(on|true|yes|1)$/i.test(text) ? true : /^(off|false|no|0)$/i.test(text) ? false : undefined,
};

export const postgresUrl: Kind<string> = {
  placeholder: 'url',
  expected: 'a URL like postgres://user:password@host:5432/database',
  secret: true,
  read: (text) => (connectionFault(text) === undefined ? text : undefined),
  faultOf: (text) => connectionFault(text) ?? '',
};

function connectionFault(text: string): string | undefined {
  try {
    readConnectionString(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export const bearerKey: Kind<string> = {
  placeholder: 'key',
  expected: 'printable ASCII without spaces, as it travels in a header',
  secret: true,
  read: (text) => (/^[!-~]+$/.test(text) ? text : undefined),
};

export const longSecret: Kind<string> = {
  placeholder: 'text',
  expected: 'at least 32 characters long, such as the output of "openssl rand -hex 32"',
  secret: true,
  read: (text) => (text.length >= 32 ? text : undefined),
};

/** Without a final slash, so `/` is no prefix. Its characters are those that no browser or proxy spells otherwise. */
export const pathPrefix: Kind<string> = {
  placeholder: 'path',
  expected: 'a path such as /eu or /teams/billing, with only letters, digits and - . _ ~ between its slashes',
  read: (text) => (/^(\/(?!\.\.?(\/|$))[\w.~-]+)*\/?$/.test(text) ? text.replace(/\/$/, '') : undefined),
};

/** As a browser writes it, and without a final slash. It is secret since a mistaken one may hold a password. */
export const siteUrl: Kind<string> = {
  placeholder: 'url',
  expected:
    'a URL such as https://jobs.example or http://10.0.0.5:8080/eu, with no user or query, and only letters, digits and - . _ ~ in its path',
  secret: true,
  read(text) {
    const [, origin = '', path = ''] = /^(https?:\/\/[^/\\?#@*\s]+)(.*)$/is.exec(text) ?? [];
    const prefix = pathPrefix.read(path);
    return prefix !== undefined && URL.canParse(origin) ? new URL(origin).origin + prefix : undefined;
  },
};

const entriesOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** As a browser writes it in `Origin`: in lower case, and without a final slash or a default port. */
function originOf(entry: string): string | undefined {
  if (!/^[a-z][a-z\d+.-]*:\/\/[^/\\?#@*;"']+\/?$/i.test(entry) || !URL.canParse(entry)) return undefined;
  const { protocol, host } = new URL(entry);
  return `${protocol}//${host}`;
}

export const origins: Kind<readonly string[]> = {
  placeholder: 'origins',
  expected: 'a list such as https://shop.example,http://localhost:5173, each with a scheme and no path or *',
  read(text) {
    const all = entriesOf(text).map(originOf);
    return all.includes(undefined) ? undefined : (all as string[]);
  },
  faultOf: (text) => `it has ${JSON.stringify(entriesOf(text).find((entry) => !originOf(entry)))}`,
};

export const addressRanges: Kind<readonly string[]> = {
  placeholder: 'ranges',
  expected: 'a list of CIDRs such as 10.1.0.0/16,fd00::/8',
  read: (text) => (entriesOf(text).every(readRange) ? entriesOf(text) : undefined),
  faultOf: (text) => `it has ${JSON.stringify(entriesOf(text).find((entry) => !readRange(entry)))}`,
};
