import { mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Writes one client's calls, a file for each queue. A call is in the file before it is sent, so one whose
 * client was killed is still known. Returns the function that records its answer.
 */
export function recorder(folder, client) {
  const files = new Map();
  let calls = 0;
  return (queue, path, body, requestKey = undefined) => {
    if (!files.has(queue)) {
      mkdirSync(join(folder, queue), { recursive: true });
      files.set(queue, openSync(join(folder, queue, `${client}.ndjson`), 'a'));
    }
    const call = ++calls;
    const write = (line) => writeFileSync(files.get(queue), `${JSON.stringify({ call, ...line })}\n`);
    write({ sent: Date.now(), path, body, requestKey });
    return (outcome) => write({ answered: Date.now(), ...outcome });
  };
}

/**
 * A queue's calls as `{ client, path, body, requestKey?, sent, answered?, status?, answer? }`, in the order sent.
 * `requestKey` is the `Idempotency-Key`.
 */
export function readCalls(folder, queue) {
  const calls = new Map();
  for (const file of readdirSync(join(folder, queue))) {
    const client = file.replace('.ndjson', '');
    // What follows the last line break is empty, or was cut short by a kill.
    const lines = readFileSync(join(folder, queue, file), 'utf8')
      .split('\n')
      .slice(0, -1);
    for (const line of lines.map((text) => JSON.parse(text))) {
      const name = `${client} ${line.call}`;
      calls.set(name, { client, ...calls.get(name), ...line });
    }
  }
  return [...calls.values()].sort((a, b) => a.sent - b.sent);
}

/** Such a call may have taken effect, may not have, or may yet. */
export const isUnknown = ({ status }) => status === undefined || status >= 500;
