/** 128 random bits in hex. `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function randomId(): string {
  let id = '';
  for (const word of crypto.getRandomValues(new Uint32Array(4))) id += word.toString(16).padStart(8, '0');
  return id;
}
