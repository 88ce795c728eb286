import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createDial } from '../../src/push/network/dial.ts';
import { createGuard } from '../../src/push/network/guard.ts';
import { Names } from '../../src/push/network/names.ts';
import { cleanUp, temporaryFolder, until } from '../support/index.ts';
import { startReceiver } from './support.ts';

/** A DNS server on loopback with these IPv4 addresses. It never answers for a name that begins with `slow`. */
async function startDns(records) {
  const server = createSocket('udp4').on('message', (query, { port, address }) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1)
      labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
    const name = labels.join('.').toLowerCase();
    if (name.startsWith('slow')) return;
    const found = (query.readUInt16BE(at + 1) === 1 && records[name]) || [];
    const header = [
      query[0],
      query[1],
      0x81,
      name in records ? 0x80 : 0x83,
      0,
      1,
      0,
      found.length,
      0,
      0,
      0,
      0,
    ];
    const answers = found.flatMap((ip) => [
      0xc0,
      12,
      0,
      1,
      0,
      1,
      0,
      0,
      0,
      0,
      0,
      4,
      ...ip.split('.').map(Number),
    ]);
    server.send(Buffer.from([...header, ...query.subarray(12, at + 5), ...answers]), port, address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  cleanUp(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

async function namesWith({ records = {}, hosts = '', resolver = '', askSystem = async (_name) => [] }) {
  const folder = await temporaryFolder();
  const [hostsFile, resolverFile] = [join(folder, 'hosts'), join(folder, 'resolv.conf')];
  writeFileSync(hostsFile, hosts);
  writeFileSync(resolverFile, resolver);
  const names = new Names({ hostsFile, resolverFile, servers: [await startDns(records)], askSystem });
  cleanUp(() => names.close());
  return names;
}

describe('a host name', () => {
  it('is looked up in the hosts file, then in DNS by the search domains, and then by the system', async () => {
    const names = await namesWith({
      hosts: '# 127.0.0.9 listed.test\n127.0.0.2\tother Listed.test # a comment\n',
      resolver: 'search one.test two.test\noptions ndots:2\n',
      records: {
        'listed.test': ['127.0.0.9'],
        'app.test': ['127.0.0.3'],
        'app.test.two.test': ['127.0.0.4'],
        'a.b.test': ['127.0.0.5'],
        'a.b.test.one.test': ['127.0.0.9'],
      },
      askSystem: async () => ['127.0.0.6'],
    });
    const asked = ['listed.test', 'app.test.', 'app.test', 'a.b.test', 'unknown.test'];
    const found = await Promise.all(asked.map((name) => names.addressesOf(name)));
    expect(found).toEqual([2, 3, 4, 5, 6].map((last) => [`127.0.0.${last}`]));
  });

  it('waits for no slow name, and those take at most one thread', async () => {
    const inSystem = [];
    const askSystem = (name) => new Promise(() => inSystem.push(name));
    const names = await namesWith({ records: { 'quick.test': ['127.0.0.2'] }, askSystem });
    for (let n = 0; n < 8; n++)
      for (const kind of ['slow', 'unknown']) void names.addressesOf(`${kind}${n}.test`);
    await until(() => inSystem.length > 0);
    expect(await names.addressesOf('quick.test')).toEqual(['127.0.0.2']);
    expect(inSystem).toHaveLength(1);
  });

  it('is dialled only at the addresses that the guard lets through', async () => {
    const { port, sockets } = await startReceiver();
    const names = await namesWith({
      records: { 'mixed.test': ['127.0.0.1', '127.0.0.2'] },
      askSystem: () => Promise.reject(Object.assign(new Error('unknown.test'), { code: 'ENOTFOUND' })),
    });
    const dial = (allowed, name) =>
      new Promise((resolve) => {
        const socket = createDial(createGuard(allowed), names)(new URL(`http://${name}:${port}`), resolve);
        cleanUp(() => socket.destroy());
      });

    expect(await dial([], 'mixed.test')).toMatchObject({ stage: 'guard' });
    expect(await dial(['127.0.0.2'], 'mixed.test')).toMatchObject({
      stage: 'connect',
      reason: 'ECONNREFUSED',
    });
    expect(await dial([], 'unknown.test')).toMatchObject({ stage: 'lookup', reason: 'ENOTFOUND' });
    expect(sockets.size).toBe(0);
    expect(await dial(['127.0.0.1'], 'mixed.test')).toBeUndefined();
  });
});
