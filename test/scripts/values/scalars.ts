/** The one spelling of each scalar in a script's output, whichever door the value came through. */

const ESCAPES: Record<string, string> = { "'": "''", '\\': '\\\\', '\n': '\\n', '|': '\\x7c' };

export function textLiteral(text: string): string {
  const escapeCharacter = (character: string): string =>
    ESCAPES[character] ?? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `'${text.replace(/['\\|\p{Cc}]/gu, escapeCharacter)}'`;
}

export function doubleLiteral(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The fewest digits that give the same float back. */
export function floatLiteral(value: number): string {
  if (!Number.isFinite(value) || value === 0) return doubleLiteral(value);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== Math.fround(value)) digits++;
  return String(Number(value.toPrecision(digits)));
}

export function decimalLiteral(unscaled: bigint, scale: number): string {
  if (scale === 0) return String(unscaled);
  if (scale < 0 || scale > 50) return `${unscaled}e${-scale}`;
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

const MAX_DATE_MS = 8.64e15;
export const DAY_MS = 86_400_000;

export function timestampLiteral(epochMs: bigint): string {
  return Math.abs(Number(epochMs)) > MAX_DATE_MS ? String(epochMs) : new Date(Number(epochMs)).toISOString();
}

export function dateLiteral(epochDays: number): string {
  if (Math.abs(epochDays * DAY_MS) > MAX_DATE_MS) return String(epochDays + 2 ** 31);
  return new Date(epochDays * DAY_MS).toISOString().replace(/T.*/, '');
}

export function timeLiteral(nanos: bigint): string {
  const pad = (part: bigint, width: number): string => String(part).padStart(width, '0');
  const seconds = nanos / 1_000_000_000n;
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) => pad(part, 2));
  return `${clock.join(':')}.${pad(nanos % 1_000_000_000n, 9)}`;
}

export function durationLiteral(months: bigint, days: bigint, nanos: bigint): string {
  let text = '';
  const spell = (total: bigint, units: Record<string, bigint>): void => {
    let rest = total < 0n ? -total : total;
    for (const [unit, size] of Object.entries(units)) {
      if (rest >= size) text += `${rest / size}${unit}`;
      rest %= size;
    }
  };
  spell(months, { y: 12n, mo: 1n });
  spell(days, { d: 1n });
  spell(nanos, { h: 3_600_000_000_000n, m: 60_000_000_000n, s: 1_000_000_000n, ms: 1_000_000n, us: 1000n, ns: 1n });
  return `${months < 0n || days < 0n || nanos < 0n ? '-' : ''}${text || '0s'}`;
}

export function inetLiteral(address: string): string {
  return address.includes(':') ? new URL(`http://[${address}]`).hostname.slice(1, -1) : address;
}
