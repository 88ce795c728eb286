import { createHash } from 'node:crypto';

export interface ModuleVersion {
  module: string;
  version: string;
  kib: number;
  isLatest: boolean;
}

export interface CatalogSize {
  modules: number;
  /** Of each of the three large modules. */
  largeVersions: number;
}

export const MIB = 1024;
export const OVERSIZE_KIB = 150 * MIB;

/** A made-up index, the same each time, sorted by name as a database would list it. */
export function catalog({ modules, largeVersions }: CatalogSize): ModuleVersion[] {
  const large = new Set([0.32, 0.35, 0.74].map((place) => Math.floor(place * modules)));
  return Array.from({ length: modules }, (_, index) => {
    const module = `example.com/module-${String(index).padStart(5, '0')}`;
    if (index === modules >> 1) return versions(module, 2, (minor) => (minor === 0 ? OVERSIZE_KIB : 800));
    if (large.has(index))
      return versions(module, largeVersions, (minor) => (40 + 50 * share(module, minor)) * MIB);
    // From 4 KiB to 4 MiB, most of them small.
    return versions(module, 1 + Math.floor(8 * share(module)), (minor) => 4 * 1024 ** share(module, minor));
  }).flat();
}

function versions(module: string, count: number, kibOf: (minor: number) => number): ModuleVersion[] {
  return Array.from({ length: count }, (_, minor) => ({
    module,
    version: `v1.${minor}.0`,
    kib: Math.ceil(kibOf(minor)),
    isLatest: minor === count - 1,
  }));
}

/** Between 0 and 1, fixed by its arguments. */
function share(...seed: unknown[]): number {
  return createHash('sha256').update(seed.join()).digest().readUInt32BE() / 2 ** 32;
}
