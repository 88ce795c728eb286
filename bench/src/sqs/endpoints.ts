import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { accepts, freePort, startServer } from '../harness/children.ts';
import { startElasticMq } from '../harness/elasticmq.ts';
import type { Lab } from '../harness/lab.ts';
import { startService } from '../harness/service.ts';
import { cpuSeconds, familyCpuSeconds, type Meters, stolenSeconds } from '../harness/usage.ts';

/** A server with one queue, and the SDK's client for it. */
export interface Endpoint {
  sqs: SQS;
  QueueUrl: string;
  /** `server` includes its database. */
  meters: Meters;
  vacuum?(): Promise<unknown>;
}

/** What it starts, it leaves to `parts` to stop. */
export type Start = (lab: Lab, parts: AsyncDisposableStack) => Promise<Endpoint>;

const ANY_CREDENTIALS = { accessKeyId: 'unchecked', secretAccessKey: 'unchecked' };

async function connect(
  parts: AsyncDisposableStack,
  endpoint: string,
  server: () => number,
  credentials = ANY_CREDENTIALS,
): Promise<Endpoint> {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  const sqs = new SQS({ endpoint, region: 'us-east-1', credentials });
  parts.defer(() => sqs.destroy());
  const { QueueUrl = '' } = await sqs.createQueue({ QueueName: 'bench' });
  return { sqs, QueueUrl, meters: { client: () => cpuSeconds(process.pid), server, stolen: stolenSeconds } };
}

export const leasehold: Start = async (lab, parts) => {
  const settings = { LEASEHOLD_SECRET: randomBytes(32).toString('hex') };
  const { api, pid, sql } = parts.use(await startService(lab, undefined, { settings }));
  const key = { name: 'sqs', scopes: ['admin'], sqs: true };
  const { sqs: credentials } = await api.call<{ sqs: typeof ANY_CREDENTIALS }>('POST', '/v1/keys', key);
  const server = (): number => cpuSeconds(pid) + familyCpuSeconds(lab.postgres.pid);
  return {
    ...(await connect(parts, api.url, server, credentials)),
    vacuum: () => sql.rows('vacuum analyze'),
  };
};

export const elasticMq =
  ({ stored }: { stored: boolean }): Start =>
  async (lab, parts) => {
    const { url, pid } = parts.use(await startElasticMq(lab.folder, stored));
    return connect(parts, url, () => cpuSeconds(pid));
  };

export const instant: Start = async (lab, parts) => {
  const port = await freePort();
  const args = [join(import.meta.dirname, 'instant-server.ts'), String(port)];
  const options = { log: join(lab.folder, 'instant-server.log'), probe: () => accepts(port) };
  const { pid } = parts.use(await startServer(process.execPath, args, options));
  return connect(parts, `http://127.0.0.1:${port}`, () => cpuSeconds(pid));
};
