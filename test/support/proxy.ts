import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { urlWith } from './ports.ts';

/** A TCP proxy in front of the server at a URL, with the faults of a real network. Its `url` leads through it. */
export async function openProxy(targetUrl) {
  let target = new URL(targetUrl);
  let mode = 'pass';
  let traps = [];
  const links = new Set();

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    if (mode === 'refuse') return client.resetAndDestroy();
    const upstream = connect({ host: target.hostname, port: Number(target.port || 5432), noDelay: true });
    const link = new Link(client, upstream, (direction, chunk) => {
      const trap = traps.find(
        (candidate) => candidate.direction === direction && chunk.includes(candidate.text),
      );
      traps = traps.filter((other) => other !== trap);
      return trap;
    });
    links.add(link);
    client.on('close', () => links.delete(link));
    if (mode === 'stall') link.stall();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const switchTo = (next, act) => {
    mode = next;
    for (const link of links) act(link);
  };
  const trap = (direction) => (text) => new Promise((sprung) => traps.push({ direction, text, sprung }));

  return {
    url: urlWith(targetUrl, { host: `127.0.0.1:${server.address().port}` }).replace(/\/$/, ''),
    connections: () => links.size,
    /** Resets the open connections. New ones work. */
    cut: () => switchTo(mode, (link) => link.cut()),
    /** Resets the open connections and every new one, until `restore`. */
    refuse: () => switchTo('refuse', (link) => link.cut()),
    /** Holds back all bytes, on new connections too, until `restore`. */
    stall: () => switchTo('stall', (link) => link.stall()),
    /** The open connections go silent for good, and neither end is told. New ones work. */
    halfOpen: () => switchTo(mode, (link) => link.silence()),
    restore: () => switchTo('pass', (link) => link.resume()),
    /** New connections go to another server. Open ones stay where they are. */
    retarget(url) {
      target = new URL(url);
    },
    /** Resets the next connection that sends this text, before the server sees it. Resolves when it has. */
    cutOnRequest: trap('request'),
    /** Resets the next connection that is answered with this text, before the client sees it. */
    cutOnAnswer: trap('answer'),
    async close() {
      switchTo('refuse', (link) => link.cut());
      await once(server.close(), 'close');
    },
  };
}

class Link {
  #sockets;
  #silent = false;

  constructor(client, upstream, trapFor) {
    this.#sockets = [client, upstream];
    for (const [from, to, direction] of [
      [client, upstream, 'request'],
      [upstream, client, 'answer'],
    ]) {
      from.on('data', (chunk) => {
        if (this.#silent) return;
        const trap = trapFor(direction, chunk);
        if (!trap) return to.write(chunk);
        this.cut();
        trap.sprung();
      });
      from.on('end', () => this.#silent || to.end());
      from.on('error', () => this.#silent || to.destroy());
    }
  }

  cut() {
    const [client, upstream] = this.#sockets;
    upstream.destroy();
    if (client.writableEnded) client.destroy();
    else if (!client.destroyed) client.resetAndDestroy();
  }

  stall() {
    for (const socket of this.#sockets) socket.pause();
  }

  resume() {
    for (const socket of this.#sockets) socket.resume();
  }

  silence() {
    this.#silent = true;
  }
}
