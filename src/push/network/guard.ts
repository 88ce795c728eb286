// Which addresses a delivery may go to. Whoever sets a URL must not thereby reach what only the service can.
import { BlockList, isIP } from 'node:net';

/** Those that are not routed on the internet, and one that Azure answers itself, inside each machine. */
const SPECIAL_V4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '168.63.129.16/32',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
];

const MAPPED = '::ffff:0:0/96';
/** Global unicast, and the two ranges outside it that stand for an IPv4 address: mapped and NAT64. */
const ROUTED_V6 = ['2000::/3', MAPPED, '64:ff9b::/96'];
/** Protocol assignments such as Teredo, and the two for documentation. */
const SPECIAL_V6 = ['2001::/23', '2001:db8::/32', '3fff::/20'];

interface Range {
  readonly address: string;
  readonly bits: number;
  readonly family: 'ipv4' | 'ipv6';
}

/** A CIDR, or one address. Undefined if it is neither. */
export function readRange(text: string): Range | undefined {
  const [, address = '', prefix] = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i.exec(text) ?? [];
  const version = isIP(address);
  const most = version === 4 ? 32 : 128;
  const bits = Number(prefix ?? most);
  return version === 0 || bits > most
    ? undefined
    : { address, bits, family: version === 4 ? 'ipv4' : 'ipv6' };
}

export type Guard = (address: string) => boolean;

/** Lets through public addresses and the `allowed` ranges. It takes an address as it is dialled, and never a name. */
export function createGuard(allowed: readonly string[] = []): Guard {
  const special = listOf([...SPECIAL_V4, ...SPECIAL_V4.flatMap(inIPv6), ...SPECIAL_V6]);
  const routed = listOf(ROUTED_V6);
  const mapped = listOf([MAPPED]);
  // Apart, since a list takes a wide IPv6 range to include all of IPv4.
  const allowedV4 = listOf(allowed.filter((range) => !range.includes(':')));
  const allowedV6 = listOf(allowed.filter((range) => range.includes(':')));

  return (address) => {
    const version = isIP(address);
    if (version === 4) return allowedV4.check(address) || !special.check(address);
    if (version === 0 || address.includes('%')) return false;
    if ((mapped.check(address, 'ipv6') ? allowedV4 : allowedV6).check(address, 'ipv6')) return true;
    return routed.check(address, 'ipv6') && !special.check(address, 'ipv6');
  };
}

/** An IPv4 range as NAT64 and 6to4 write it. A list sees through mapped addresses by itself. */
function inIPv6(range: string): string[] {
  const { address, bits } = readRange(range) as Range;
  const hex = Buffer.from(address.split('.').map(Number)).toString('hex');
  const groups = `${hex.slice(0, 4)}:${hex.slice(4)}`;
  return [`64:ff9b::${groups}/${96 + bits}`, `2002:${groups}::/${16 + bits}`];
}

function listOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const { address, bits, family } = readRange(range) as Range;
    list.addSubnet(address, bits, family);
  }
  return list;
}
