import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, win32 } from 'node:path';
import { SetupError } from '../../db/errors.ts';

export type Argv = [string, ...string[]];

export interface Program {
  file: string;
  args: string[];
  /** The arguments are quoted already, and Node must not quote them again. */
  isVerbatim?: boolean;
}

/** What to start for a command line. It throws for a typing error, so that this shows before the first job. */
export function programFor(argv: Argv): Program {
  if (process.platform === 'win32') return windowsProgram(argv, process.env, isRunnable);
  const [file, ...args] = argv;
  if (isRunnable(file)) return { file, args };
  throw new SetupError(
    `${JSON.stringify(file)} is not an executable file or on the PATH. No shell is used; for one, give: sh -c '…'`,
  );
}

export function isRunnable(file: string): boolean {
  const folders = /[/\\]/.test(file) ? [''] : (process.env.PATH ?? '/usr/bin:/bin').split(delimiter);
  return folders.some((folder) => {
    try {
      accessSync(join(folder, file), constants.X_OK);
      return statSync(join(folder, file)).isFile();
    } catch {
      return false;
    }
  });
}

/** Only cmd.exe can run a batch file, such as `npm.cmd`. Anything else is left to Windows, and the first job. */
export function windowsProgram(
  [name, ...args]: Argv,
  env: NodeJS.ProcessEnv,
  exists: (path: string) => boolean,
): Program {
  const folders = /[/\\:]/.test(name) ? [] : (env.PATH ?? '').replaceAll('"', '').split(';');
  const endings = /\.(com|exe|bat|cmd)$/i.test(name) ? [''] : ['.com', '.exe', '.bat', '.cmd'];
  const path = ['.', ...folders]
    .flatMap((folder) => endings.map((ending) => win32.resolve(folder, name + ending)))
    .find(exists);
  if (!path || !/\.(bat|cmd)$/i.test(path)) return { file: name, args };

  const line = [path, ...args].map(quotedForBatch).join(' ');
  // No start-up commands (/d), no !variables! (/v:off), and only the outer quotes are taken off (/s).
  const switches = ['/d', '/e:on', '/v:off', '/s', '/c'];
  return { file: env.ComSpec ?? 'cmd.exe', args: [...switches, `"${line}"`], isVerbatim: true };
}

/** Within quotes cmd.exe takes & | < > ^ as text, also when the batch file passes its arguments on. */
function quotedForBatch(text: string): string {
  if (/[\r\n]/.test(text)) {
    throw new SetupError(
      `A batch file cannot be given an argument with a line break: ${JSON.stringify(text)}`,
    );
  }
  // A batch file that compares %1 with a word would see the quotes.
  if (/^[\w./:@+\\-]+$/.test(text)) return text;
  const escaped = text
    // Programs take backslashes before a quote as escapes.
    .replace(/(\\+)("|$)/g, '$1$1$2')
    .replaceAll('"', '""')
    // Nothing escapes a %. An empty part of the variable `cd` after it keeps it from starting a variable's name.
    .replaceAll('%', '%%cd:~,%');
  return `"${escaped}"`;
}
