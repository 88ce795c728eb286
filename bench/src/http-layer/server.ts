// The service's HTTP steps around a canned answer, with each way of sending it. It reports its CPU time.
import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyReply } from 'fastify';
import { ownReader, ownWriter } from './contenders.ts';
import { cpuMicroseconds } from './rounds.ts';
import { built, SAMPLES } from './samples.ts';

const { Admission } = await built('http/admission');
const { decodeBody } = await built('http/input/decode');
const { receiveBody } = await built('http/input/receive');
const { DEFAULT_HTTP_LIMITS } = await built('http/limits');

const JSON_TYPE = 'application/json; charset=utf-8';

/** As in the service, a large answer is encoded before it is measured. */
const bodyOf = (text: string): string | Buffer => (text.length <= 16_384 ? text : Buffer.from(text));

const WAYS: Record<string, (reply: FastifyReply, body: string | Buffer) => void> = {
  hijack(reply, body) {
    const headers = { 'content-type': JSON_TYPE, 'content-length': Buffer.byteLength(body) };
    reply.hijack().raw.writeHead(200, headers).end(body);
  },
  send: (reply, body) => reply.code(200).headers({ 'content-type': JSON_TYPE }).send(body),
};

const admission = new Admission(DEFAULT_HTTP_LIMITS);
const app = Fastify();
app.addHttpMethod('POST', { hasBody: false, overrideExisting: true });
for (const [index, sample] of SAMPLES.entries()) {
  const read = ownReader(sample);
  const write = ownWriter(sample);
  for (const [way, answer] of Object.entries(WAYS)) {
    app.post(`/${way}/${index}`, async (request, reply) => {
      const ticket = admission.admit('other', 'bench');
      read(decodeBody(await receiveBody(request.raw, ticket)));
      answer(reply, bodyOf(write()));
      ticket.release();
    });
  }
}
await app.listen({ host: '127.0.0.1', port: 0 });

process.on('message', () => process.send?.(cpuMicroseconds()));
process.on('disconnect', () => process.exit());
process.send?.((app.server.address() as AddressInfo).port);
