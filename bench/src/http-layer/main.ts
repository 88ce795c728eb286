// Measures the HTTP layer's own parts against Fastify's and TypeBox's. See bench/http-layer.md.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { Connection } from '../load/connection.ts';
import { formatTable } from '../report/format.ts';
import { parameterReaders, readers, writers } from './contenders.ts';
import { compare, cpuMicroseconds, type Trial } from './rounds.ts';
import { PARAMETER_SAMPLES, SAMPLES } from './samples.ts';

const CONNECTIONS = 16;

function print(names: string[], rows: string[][]): void {
  const [base, ...others] = names;
  const columns = ['Call', `${base}, µs`, ...others.map((name) => `${name}, ×`)];
  console.log(formatTable({ title: '', columns, rows }));
}

async function inProcess<Sample extends { name: string }>(
  samples: readonly Sample[],
  contendersFor: (sample: Sample) => Record<string, () => unknown>,
): Promise<void> {
  // All are made first: in the service too, one piece of code serves every schema.
  const all = samples.map((sample) => ({ name: sample.name, contenders: contendersFor(sample) }));
  for (const { contenders } of all) for (const run of Object.values(contenders)) run();

  const rows: string[][] = [];
  for (const { name, contenders } of all) {
    const trials = Object.values(contenders).map(
      (run): Trial =>
        async (calls) => {
          const started = cpuMicroseconds();
          for (let call = 0; call < calls; call++) run();
          return cpuMicroseconds() - started;
        },
    );
    rows.push([name, ...(await compare(trials, { rounds: 24, turnMs: 50 }))]);
  }
  print(Object.keys(all[0]?.contenders ?? {}), rows);
}

async function overHttp(): Promise<void> {
  const server = fork(join(import.meta.dirname, 'server.ts'));
  const [port] = await once(server, 'message');
  const connections = Array.from({ length: CONNECTIONS }, () => new Connection(port));
  const serverCpu = async (): Promise<number> => {
    server.send('cpu');
    return (await once(server, 'message'))[0];
  };
  const trialOf = (path: string, body: string): Trial => {
    const request = `POST ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
    return async (calls) => {
      let left = calls;
      const started = await serverCpu();
      const keepBusy = async (connection: Connection): Promise<void> => {
        while (left-- > 0) {
          const answer = await connection.send(request);
          if (answer.status !== 200) throw new Error(answer.body);
        }
      };
      await Promise.all(connections.map(keepBusy));
      return (await serverCpu()) - started;
    };
  };

  const rows: string[][] = [];
  for (const [index, { name, body }] of SAMPLES.entries()) {
    // The second hijack is a control: its ratio shows the noise.
    const trials = ['hijack', 'send', 'hijack'].map((way) => trialOf(`/${way}/${index}`, body));
    rows.push([name, ...(await compare(trials, { rounds: 60, turnMs: 50 }))]);
  }
  print(['hijack', 'send', 'hijack again'], rows);
  for (const { socket } of connections) socket.destroy();
  server.disconnect();
}

const PARTS: Record<string, () => Promise<void>> = {
  read: () => inProcess(SAMPLES, readers),
  parameters: () => inProcess(PARAMETER_SAMPLES, parameterReaders),
  write: () => inProcess(SAMPLES, writers),
  reply: overHttp,
};

const part = PARTS[process.argv[2] ?? ''];
if (!part) throw new Error(`Name what to measure: ${Object.keys(PARTS).join(', ')}.`);
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
await part();
