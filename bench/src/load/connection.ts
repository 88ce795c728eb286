import { connect, type Socket } from 'node:net';

export interface Answer {
  status: number;
  body: string;
}

const SILENCE_MS = 120_000;

/**
 * One keep-alive HTTP/1.1 connection that does the least it can: the client shares its cores with the service,
 * so whatever a general client spends on headers and streams is taken from the figure.
 */
export class Connection {
  readonly socket: Socket;
  #pending?: PromiseWithResolvers<Answer>;
  #chunks: Buffer[] = [];
  #status = 0;
  #missing = 0;

  constructor(port: number) {
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true, timeout: SILENCE_MS });
    this.socket.on('data', (chunk: Buffer) => this.#read(chunk));
    this.socket.on('timeout', () => this.socket.destroy(new Error('The service did not answer.')));
    this.socket.on('error', (error) => this.#pending?.reject(error));
    this.socket.on('close', () => this.#pending?.reject(new Error('The connection was closed.')));
  }

  send(request: string): Promise<Answer> {
    this.#pending = Promise.withResolvers();
    this.socket.write(request);
    return this.#pending.promise;
  }

  #read(chunk: Buffer): void {
    this.#chunks.push(chunk);
    if (this.#status) this.#missing -= chunk.length;
    else this.#readHead();
    if (!this.#status || this.#missing > 0) return;
    this.#pending?.resolve({ status: this.#status, body: this.#received().toString() });
    this.#pending = undefined;
    this.#chunks = [];
    this.#status = 0;
  }

  #readHead(): void {
    const received = this.#received();
    const end = received.indexOf('\r\n\r\n');
    if (end < 0) return;
    const head = received.toString('latin1', 0, end);
    const length = /\ncontent-length: (\d+)/i.exec(head)?.[1];
    if (!length) {
      this.socket.destroy(new Error(`An answer came without Content-Length:\n${head}`));
      return;
    }
    const body = received.subarray(end + 4);
    this.#status = Number(head.slice(9, 12));
    this.#missing = Number(length) - body.length;
    this.#chunks = [body];
  }

  #received(): Buffer {
    return this.#chunks.length === 1 ? (this.#chunks[0] as Buffer) : Buffer.concat(this.#chunks);
  }
}
