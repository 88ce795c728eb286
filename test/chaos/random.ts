import { createHash } from 'node:crypto';

/** A stream of choices that depends only on its labels, such as the seed and a client's name. */
export function randomFrom(...labels) {
  let state = createHash('sha256').update(labels.join('/')).digest().readUInt32LE();
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    chance: (share) => next() < share,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
