import { type ByteWriter, viewOf } from '../../../cql/bytes/byte-writer.ts';

/** Where a workload puts the values that it binds, or those that it expects back. */
export interface Values {
  boolean(value: boolean): Values;
  int(value: number): Values;
  /** Not negative. */
  bigint(value: number): Values;
  timestamp(unixMs: number): Values;
  /** Random letters: the same for the same seed. */
  text(seed: number, length: number): Values;
}

/** A well-mixed 32-bit number for each `n`. */
export function scramble(n: number): number {
  const once = Math.imul(n ^ (n >>> 16), 0x7feb_352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846c_a68b);
  return (twice ^ (twice >>> 16)) >>> 0;
}

const TEXT_STARTS = 2 ** 18;
const LONGEST_TEXT = 2 ** 17;
const LETTERS = Buffer.alloc(TEXT_STARTS + LONGEST_TEXT).map((_, index) => 97 + (scramble(index) % 26)) as Buffer;
const LETTERS_VIEW = viewOf(LETTERS);

function textStart(seed: number, length: number): number {
  return (scramble(seed) + length * 4099) % TEXT_STARTS;
}

export class WireValues implements Values {
  count = 0;

  constructor(public out: ByteWriter) {}

  boolean(value: boolean): Values {
    this.begin(1).byte(Number(value));
    return this;
  }

  int(value: number): Values {
    this.begin(4).int(value);
    return this;
  }

  bigint(value: number): Values {
    this.begin(8).int(value / 2 ** 32);
    this.out.int(value);
    return this;
  }

  timestamp(unixMs: number): Values {
    return this.bigint(unixMs);
  }

  text(seed: number, length: number): Values {
    const start = textStart(seed, length);
    this.begin(length).range(LETTERS_VIEW, start, start + length);
    return this;
  }

  private begin(length: number): ByteWriter {
    this.count++;
    this.out.int(length);
    return this.out;
  }
}

export class JsonValues implements Values {
  readonly list: unknown[] = [];

  boolean(value: boolean): Values {
    return this.add(value);
  }

  int(value: number): Values {
    return this.add(value);
  }

  bigint(value: number): Values {
    return this.add(String(value));
  }

  timestamp(unixMs: number): Values {
    return this.add(new Date(unixMs).toISOString());
  }

  text(seed: number, length: number): Values {
    const start = textStart(seed, length);
    return this.add(LETTERS.toString('latin1', start, start + length));
  }

  private add(value: unknown): Values {
    this.list.push(value);
    return this;
  }
}
