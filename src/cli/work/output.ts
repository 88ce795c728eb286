import { JsonText } from '../../client/index.ts';

/** The start of a stream, and how long all of it was. */
export class Head {
  readonly limit: number;
  total = 0;
  /** One buffer that grows, since a million one-byte chunks would take far more room than their bytes. */
  #bytes: Buffer = Buffer.alloc(0);

  constructor(limit: number) {
    this.limit = limit;
  }

  add(chunk: Buffer): void {
    const needed = Math.min(this.total + chunk.length, this.limit);
    if (needed > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes], Math.min(2 * needed, this.limit));
    if (this.total < this.limit) chunk.copy(this.#bytes, this.total);
    this.total += chunk.length;
  }

  bytes(): Buffer {
    return this.#bytes.subarray(0, this.total);
  }
}

/** The end of a stream. */
export class Tail {
  readonly #limit: number;
  #bytes: Buffer = Buffer.alloc(0);
  #isCut = false;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(chunk: Buffer): void {
    this.#isCut ||= this.#bytes.length + chunk.length > this.#limit;
    this.#bytes = Buffer.concat([this.#bytes, chunk.subarray(-this.#limit)]).subarray(-this.#limit);
  }

  text(): string {
    const text = this.#bytes.toString().trim();
    // The cut may have fallen inside a character.
    return this.#isCut ? `…${text.replace(/^\uFFFD+/, '')}` : text;
  }
}

/**
 * A command's standard output as its job's result: JSON as it is, other text as a string. The work is done by
 * now, so output that is neither, or is too long, is described instead of failing the job.
 */
export function resultOf(output: Head): JsonText | object | undefined {
  const bytes = output.bytes();
  if (output.total === 0) return undefined;
  if (output.total <= output.limit) {
    const result = asJson(bytes);
    if (Buffer.byteLength(result.text) <= output.limit) return result;
  }
  // An eighth fits even when every byte needs a six-character escape.
  const start = new TextDecoder(encodingOf(bytes)).decode(bytes.subarray(0, output.limit >> 3), {
    stream: true,
  });
  return { truncated: true, bytes: output.total, start };
}

function asJson(bytes: Buffer): JsonText {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return new JsonText(JSON.stringify({ base64: bytes.toString('base64') }));
  }
  try {
    return new JsonText(text.trim());
  } catch {
    return new JsonText(JSON.stringify(text.replace(/\r?\n$/, '')));
  }
}

/** Windows programs write UTF-16 with its mark. The decoder drops any mark. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
