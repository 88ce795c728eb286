// The system's resolver blocks one of libuv's threads for each name, and only two may be so used. A slow name would
// hold up every other, the database's included. So this follows the same files, and asks DNS without a thread.
import { lookup, Resolver } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';

/** The connections that a queue opens together share one answer. */
const KEPT_MS = 5000;

/** Where names are looked up, in this order. */
export interface NameSources {
  readonly hostsFile: string;
  readonly resolverFile: string;
  /** In place of the system's. */
  readonly servers?: readonly string[];
  /** For what only the system knows, such as multicast DNS. */
  askSystem(name: string): Promise<string[]>;
}

const SYSTEM: NameSources = {
  hostsFile: '/etc/hosts',
  resolverFile: '/etc/resolv.conf',
  askSystem: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
};

export class Names {
  readonly #sources: NameSources;
  readonly #answers = new Map<string, Promise<string[]>>();
  readonly #resolvers = new Set<Resolver>();
  #systemIsFree: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(sources = SYSTEM) {
    this.#sources = sources;
  }

  addressesOf(name: string): Promise<string[]> {
    let answer = this.#answers.get(name);
    if (answer === undefined) {
      answer = this.#find(name);
      this.#answers.set(name, answer);
      const forget = () => this.#answers.delete(name);
      answer.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    }
    return answer;
  }

  close(): void {
    this.#closed = true;
    for (const resolver of this.#resolvers) resolver.cancel();
  }

  async #find(name: string): Promise<string[]> {
    const listed = (await linesOf(this.#sources.hostsFile))
      .filter(([address = '', ...names]) => isIP(address) && names.includes(name.replace(/\.$/, '')))
      .map(([address]) => address as string);
    if (listed.length > 0) return listed;

    for (const full of fullNames(name, await linesOf(this.#sources.resolverFile))) {
      const found = await this.#askDns(full);
      if (found === undefined) break;
      if (found.length > 0) return found;
    }
    // One at a time, which leaves a thread for the database's name.
    const answer = this.#systemIsFree.then(() => (this.#closed ? [] : this.#sources.askSystem(name)));
    this.#systemIsFree = answer.catch(() => {});
    return answer;
  }

  /** Empty if there is no such name. Undefined if DNS could not say, and then a later full name might be another host. */
  async #askDns(name: string): Promise<string[] | undefined> {
    if (this.#closed) return undefined;
    const resolver = new Resolver({ timeout: 2000, tries: 2 });
    if (this.#sources.servers) resolver.setServers(this.#sources.servers);
    this.#resolvers.add(resolver);
    const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
    this.#resolvers.delete(resolver);
    const found = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    const isCertain = answers.every(
      (answer) => answer.status === 'fulfilled' || ['ENOTFOUND', 'ENODATA'].includes(answer.reason.code),
    );
    return found.length > 0 || isCertain ? found : undefined;
  }
}

/** What to ask for, by the `search` domains and `ndots` of resolv.conf. */
function fullNames(name: string, settings: readonly string[][]): string[] {
  if (name.endsWith('.')) return [name];
  const [, ...domains] = settings.findLast(([key]) => key === 'search' || key === 'domain') ?? [];
  const ndots = settings.flat().findLast((option) => option.startsWith('ndots:'));
  const searched = domains.filter((domain) => domain !== '.').map((domain) => `${name}.${domain}`);
  const goesFirst = name.split('.').length > Number(ndots?.slice('ndots:'.length) ?? 1);
  return goesFirst ? [name, ...searched] : [...searched, name];
}

/** The words of each line. A file that this system lacks has none. */
async function linesOf(path: string): Promise<string[][]> {
  const text = await readFile(path, 'utf8').catch(() => '');
  return text
    .toLowerCase()
    .split('\n')
    .map((line) => line.replace(/[#;].*/, '').match(/\S+/g) ?? []);
}
