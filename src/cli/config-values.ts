/** Reads a setting's text, or says what it must be. */
export interface Kind<Value> {
  readonly placeholder: string;
  readonly expected: string;
  /** Keeps the text out of error messages. */
  readonly secret?: boolean;
  read(text: string): Value | undefined;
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
  expected: 'a URL like postgres://user:password@host:5432/database, with special characters percent-encoded',
  secret: true,
  read(text) {
    // A URL for a Unix socket may have a user and no host, which only PostgreSQL's own syntax allows.
    const standard = text.replace('@/', '@host/');
    if (!/^postgres(ql)?:\/\//.test(text) || !URL.canParse(standard)) return undefined;
    // An unescaped / or # in a password pushes the rest of it out of place, where messages would show it.
    const { pathname, hash } = new URL(standard);
    return pathname.includes('@') || hash !== '' ? undefined : text;
  },
};

export const bearerKey: Kind<string> = {
  placeholder: 'key',
  expected: 'printable ASCII without spaces, as it travels in a header',
  secret: true,
  read: (text) => (/^[!-~]+$/.test(text) ? text : undefined),
};
