// A loopback proxy that holds all bytes back, as a distant network does. It is a process of its own, so that a
// busy load client cannot add to the delay.
import { connect, createServer, type Socket } from 'node:net';

const [port, target, roundTripMs] = process.argv.slice(2).map(Number) as [number, number, number];

/** Timers of one length fire in the order in which they were set, so the bytes keep theirs. */
function forward(from: Socket, to: Socket): void {
  from.on('data', (chunk) => setTimeout(() => to.write(chunk), roundTripMs / 2));
  from.on('close', () => setTimeout(() => to.end(), roundTripMs / 2));
  from.on('error', () => to.destroy());
}

createServer({ noDelay: true }, (client) => {
  const server = connect({ host: '127.0.0.1', port: target, noDelay: true });
  forward(client, server);
  forward(server, client);
}).listen(port, '127.0.0.1');
