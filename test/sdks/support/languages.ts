import { CHOSEN, folderOf } from './tools.ts';

/** Each folder's `language.ts` says how its SDK is installed and how its programs are started. See ../README.md. */
export const LANGUAGES = await Promise.all(
  CHOSEN.map(async (name) => ({
    ...(await import(`../${name}/language.ts`)).default,
    folder: folderOf(name),
  })),
);

const gathered = (part) => Object.assign({}, ...LANGUAGES.map(part));

/** Commands, by the name of the program. */
export const WORKERS = gathered(({ workers, folder }) => workers?.({ folder }));
export const RECEIVERS = gathered(({ receivers, folder }) => receivers?.({ folder }));
export const PRODUCERS = gathered(({ producers, folder }) => producers?.({ folder }));
export const ROUND_TRIPS = gathered(({ roundTrips, folder }) => roundTrips?.({ folder }));

/** The workers that run a command for each job. Each makes its arguments from the settings. */
export const COMMAND_WORKERS = gathered(({ commandWorkers }) => commandWorkers);

export const MISDEEDS = gathered(({ misdeeds }) => misdeeds);
export const HANDLES = gathered(({ handles }) => handles);
