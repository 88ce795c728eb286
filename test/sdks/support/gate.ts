import { until } from '../../support/index.ts';
import { serve } from './tap.ts';

/**
 * Lets a test hold a handler in any language: the handler downloads `payload.url` and returns what it got,
 * so it runs until the test ends the download, and hangs up when it is told to stop.
 */
export async function startGate() {
  const runs = [];
  const url = await serve((request, response) => {
    // A blocking handler gets the chance to notice a stop with each blank.
    const blanks = setInterval(() => response.write(' '), 50);
    const run = {
      name: request.url.slice(1),
      stopped: false,
      finish(result = {}) {
        clearInterval(blanks);
        response.end(JSON.stringify(result));
      },
    };
    response.on('close', () => {
      clearInterval(blanks);
      run.stopped = !response.writableEnded;
    });
    runs.push(run);
  });
  return {
    job: (name) => ({ type: 'download', payload: { url: `${url}/${name}` } }),
    /** Gives `{ finish, stopped }` once a handler runs the job. */
    started: (name) => until(() => runs.find((run) => run.name === name)),
    names: () => runs.map(({ name }) => name),
  };
}
