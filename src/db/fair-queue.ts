/** Whose something is, from the widest to the narrowest, such as an API key and then a queue. */
export type Owner = readonly string[];

/** A queue in which owners take turns, so that one with many items delays another by only one of them. */
export class FairQueue<Item> {
  size = 0;
  readonly #items: Item[] = [];
  /** Whoever is next comes first. */
  readonly #owners = new Map<string, FairQueue<Item>>();

  push(item: Item, owner: Owner, depth = 0): void {
    this.size++;
    if (depth > 0 && depth >= owner.length) {
      this.#items.push(item);
      return;
    }
    const name = owner[depth] ?? '';
    let line = this.#owners.get(name);
    if (line === undefined) {
      line = new FairQueue<Item>();
      this.#owners.set(name, line);
    }
    line.push(item, owner, depth + 1);
  }

  /** The next item, passing over those of the widest owners that are not `eligible`. */
  shift(eligible?: (name: string) => boolean): Item | undefined {
    if (this.#items.length > 0) {
      this.size--;
      return this.#items.shift();
    }
    for (const [name, line] of this.#owners) {
      if (eligible?.(name) === false) continue;
      this.size--;
      // A lone owner stays where it is, since moving it would be most of the work.
      if (line.size === 1 || this.#owners.size > 1) {
        this.#owners.delete(name);
        if (line.size > 1) this.#owners.set(name, line);
      }
      return line.shift();
    }
    return undefined;
  }
}
