// The receiver under test:  receiver.js SETTINGS
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Receiver } from 'leasehold-client';
import { batching, handlers, tasks } from './handlers.ts';
import { tracingTo } from './spans.ts';

const { secrets, spansFile } = JSON.parse(process.argv[2]);

const receiver = new Receiver({
  secret: secrets,
  tasks: [...tasks, batching],
  handlers,
  middleware: await tracingTo(spansFile),
});
const server = createServer(receiver.node);
server.listen(0, '127.0.0.1', () => console.log(String((server.address() as AddressInfo).port)));
