import { once } from 'node:events';
import { connect } from 'node:net';
import { cleanUp } from '../support/index.ts';

export async function open(url) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on('error', () => {});
  cleanUp(() => socket.destroy());
  await once(socket, 'connect');
  return socket;
}

/** Writes a request by hand, for what a client library would not send. The rest of the body may follow. */
export async function send(url, line, headers = {}, body = '') {
  const socket = await open(url);
  const lines = Object.entries({ Host: new URL(url).host, ...headers }).map((header) => header.join(': '));
  socket.write(`${line} HTTP/1.1\r\n${lines.join('\r\n')}\r\n\r\n${body}`);
  return socket;
}

/** Reads one answer, whose body is ASCII JSON. */
export function answerOn(socket) {
  return new Promise((resolve, reject) => {
    let text = '';
    let head = '';
    socket.on('close', () => reject(new Error(`The connection closed after ${text.length} bytes.`)));
    socket.setEncoding('latin1').on('data', (chunk) => {
      text += chunk;
      head ||= text.slice(0, text.indexOf('\r\n\r\n') + 4);
      if (text.length - head.length < Number(/content-length: (\d+)/i.exec(head)?.[1])) return;
      resolve({ status: Number(head.slice(9, 12)), head, body: JSON.parse(text.slice(head.length)) });
    });
  });
}
