// These addresses are only judged. Nothing here opens a socket.
import { describe, expect, it } from 'vitest';
import { readConfig } from '../../src/cli/config.ts';
import { hostOf } from '../../src/push/network/dial.ts';
import { createGuard } from '../../src/push/network/guard.ts';

const words = (text) => text.trim().split(/\s+/);
const isPublic = createGuard();

const SPECIAL_V4 = words(`
  0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.255 168.63.129.16
  169.254.0.0 169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.0.0 192.168.255.255
  198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 239.255.255.255 240.0.0.0 255.255.255.255`);
const PUBLIC_V4 = words(`
  1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 169.255.0.0
  172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255`);

/** Itself, mapped in two spellings, behind NAT64, and in 6to4. */
function formsOf(address) {
  const groups = Buffer.from(address.split('.').map(Number)).toString('hex').replace(/..../, '$&:');
  return [
    address,
    `::ffff:${address}`,
    `0:0:0:0:0:FFFF:${groups}`,
    `64:ff9b::${address}`,
    `2002:${groups}::1`,
  ];
}

describe('the address guard', () => {
  it('judges an IPv4 address alike in every IPv6 form', () => {
    expect(SPECIAL_V4.flatMap(formsOf).filter(isPublic)).toEqual([]);
    expect(PUBLIC_V4.flatMap(formsOf).filter((address) => !isPublic(address))).toEqual([]);
  });

  it('lets through only the IPv6 addresses that are routed', () => {
    const special = words(`
      :: ::1 ::127.0.0.1 ::1.0.0.1 ::ffff:0:7f00:1 64:ff9b:1::1 100::1 2001::1 2001:2::1 2001:1ff::1 2001:db8::1 3fff::1
      5f00::1 fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 2600::1%eth0 fec0::1 ff02::1`);
    expect(special.filter(isPublic)).toEqual([]);
    expect(words('2001:200::1 2600::1 2A00:1:2:3:4:5:6:7').map(isPublic)).toEqual([true, true, true]);
  });

  it('refuses what is no address', () => {
    expect(['', 'localhost', '1.0.0', '01.0.0.1', '1.0.0.1 '].filter(isPublic)).toEqual([]);
  });

  it('is given a literal in its usual spelling', () => {
    const hosts = words('2130706433 0x7f.1 0177.0.0.1 127.1 127.0.0.1. %31%32%37.0.0.1 １２７.0.0.1');
    expect(new Set(hosts.map((host) => hostOf(new URL(`http://${host}/`))))).toEqual(new Set(['127.0.0.1']));
    expect(hostOf(new URL('http://[::FFFF:127.0.0.1]/'))).toBe('::ffff:7f00:1');
  });

  it('adds the ranges of LEASEHOLD_PUSH_ALLOW, and no more', () => {
    const { pushAllow } = readConfig({}, { LEASEHOLD_PUSH_ALLOW: '10.1.0.0/16, 192.168.0.7,fd00::/8' });
    const allowed = words('10.1.2.3 ::ffff:10.1.2.3 192.168.0.7 fd12::1 1.0.0.1');
    const others = words('10.2.0.0 192.168.0.8 fc00::1 127.0.0.1');
    expect([...allowed, ...others].filter(createGuard(pushAllow))).toEqual(allowed);
    expect(words('::1 127.0.0.1 ::ffff:127.0.0.1').filter(createGuard(['::/0']))).toEqual(['::1']);
  });

  it.each(['10.0.0.0/33', '10.0.0/8', 'localhost', '::/129', '10.0.0.0/', '*'])(
    'does not start with %s',
    (range) => {
      expect(() => readConfig({}, { LEASEHOLD_PUSH_ALLOW: `127.0.0.0/8,${range}` })).toThrow(
        `LEASEHOLD_PUSH_ALLOW must be a list of CIDRs such as 10.1.0.0/16,fd00::/8; it has "${range}".`,
      );
    },
  );
});
