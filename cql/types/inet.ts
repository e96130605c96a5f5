import { encodeInt, rangeOf } from './scalars.ts';

/** Longer than any address with a zone. */
const MAX_TEXT_LENGTH = 80;

/** An IPv4 or IPv6 address, never a host name. An IPv4 address mapped into IPv6 comes out as IPv4. */
export function parseInet(text: string): Uint8Array | null {
  if (text.length > MAX_TEXT_LENGTH) return null;
  if (!text.includes(':')) return parseVersion4(text);
  const address = parseVersion6(text.replace(/^\[(.*)\]$/, '$1').replace(/%\d+$/, ''));
  return address !== null && isMapped(address) ? address.slice(12) : address;
}

/** The last part fills whatever bytes are left, so 127.1 is 127.0.0.1. */
function parseVersion4(text: string): Uint8Array | null {
  if (!/^\d+(\.\d+){0,3}$/.test(text)) return null;
  const parts = text.split('.').map(Number);
  let address = 0;
  for (const [index, part] of parts.entries()) {
    const range = index < parts.length - 1 ? 256 : 256 ** (4 - index);
    if (part >= range) return null;
    address = address * range + part;
  }
  return encodeInt(address);
}

function parseVersion6(text: string): Uint8Array | null {
  const dotted = /(?<=:)\d+(\.\d+){3}$/.exec(text);
  const tail = dotted && parseVersion4(dotted[0]);
  const halves = (tail ? `${text.slice(0, dotted.index)}0:0` : text).split('::');
  const [before, after = []] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const missing = 8 - before.length - after.length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return null;
  const groups = [...before, ...Array<string>(missing).fill('0'), ...after];
  if (!groups.every((group) => /^0*[0-9a-f]{1,4}$/i.test(group))) return null;
  const address = Uint8Array.from(
    groups.map((group) => Number.parseInt(group, 16)).flatMap((group) => [group >> 8, group]),
  );
  if (tail) address.set(tail, 12);
  return address;
}

function isMapped(address: Uint8Array): boolean {
  return address.length === 16 && address.subarray(0, 12).every((byte, index) => byte === (index < 10 ? 0 : 0xff));
}

/** IPv6 with all eight groups, as Cassandra prints it. */
export function formatInet(bytes: Uint8Array, start: number, end: number): string {
  const address = rangeOf(bytes, start, end);
  if (address.length === 4 || isMapped(address)) return address.subarray(-4).join('.');
  return Array.from({ length: 8 }, (_, group) =>
    ((address[2 * group] << 8) | address[2 * group + 1]).toString(16),
  ).join(':');
}
