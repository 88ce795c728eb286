/** 128 random bits in hex. `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function randomId(): string {
  let id = '';
  for (const word of crypto.getRandomValues(new Uint32Array(4))) id += word.toString(16).padStart(8, '0');
  return id;
}

/**
 * Ids that nobody else makes: a random prefix and a counter. They cost less than random ones, and the fixed
 * width makes each sort after the last, which keeps them together in the service's index.
 */
export function idSeries(): () => string {
  // Made on first use, since edge runtimes give no random values while a module loads.
  let prefix: string | undefined;
  let count = 0;
  return () => {
    prefix ??= randomId();
    return `${prefix}-${(count++).toString(36).padStart(11, '0')}`;
  };
}
