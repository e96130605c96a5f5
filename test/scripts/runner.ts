import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTestDatabase } from '../harness/database.ts';
import { CaseSession, DEFAULT_PAGE_SIZE, type Door } from './doors/door.ts';
import { DriverDoor } from './doors/driver-door.ts';
import { HttpDoor } from './doors/http-door.ts';
import { type Case, normalize, parseScript, type Step } from './script.ts';

export interface Variant {
  readonly door: 'driver' | 'http';
  readonly shards: number;
  /** Whether to flush, compact and restart between statements. */
  readonly disturbed?: boolean;
  readonly pageSize?: number;
  readonly prepare?: boolean;
}

export interface FileCase extends Case {
  readonly file: string;
}

export interface Mismatch {
  readonly step: Step;
  readonly actual: readonly string[];
  readonly message: string;
}

type Database = Awaited<ReturnType<typeof startTestDatabase>>;

const CASES = new URL('cases/', import.meta.url);

/** From the files whose names match. */
export function loadCases(pattern: RegExp): FileCase[] {
  const files = readdirSync(CASES).filter((file) => pattern.test(file));
  return files.flatMap((file) => {
    return parseScript(readFileSync(new URL(file, CASES), 'utf8')).cases.map((each) => ({ ...each, file }));
  });
}

/**
 * Runs the cases side by side, one statement of each in a round, so that one restart and one wait serve them all.
 * Gives each case's mismatches, and the errors that the server reported about itself.
 */
export async function runCases(
  cases: readonly Case[],
  variant: Variant,
): Promise<{ mismatches: Mismatch[][]; errors: unknown[] }> {
  const database = await startTestDatabase({ shards: variant.shards });
  const openDoor = (): Door =>
    variant.door === 'http' ? new HttpDoor(database.url, database.token) : new DriverDoor(database.cqlPort);
  const runs = cases.map(({ steps }, index) => new CaseRun(steps, index, variant, database));
  let door = openDoor();
  try {
    for (const run of runs) await run.session.open(door);
    for (let round = 0; runs.some((run) => !run.finished); round++) {
      if (!runs.some((run) => run.ready)) await sleep(Math.min(...runs.map((run) => run.dueMs)) - Date.now() + 1);
      for (const run of runs.filter(({ ready }) => ready)) await run.advance(door);
      if (variant.disturbed && round % 4 === 3) {
        await door.close();
        await database.restart();
        door = openDoor();
      }
    }
  } finally {
    await door.close();
    await database.close();
  }
  return { mismatches: runs.map((run) => run.mismatches), errors: database.errors };
}

class CaseRun {
  readonly session: CaseSession;
  readonly mismatches: Mismatch[] = [];
  private position = 0;
  private lastStepMs = 0;

  constructor(
    private readonly steps: readonly Step[],
    private readonly index: number,
    private readonly variant: Variant,
    private readonly database: Database,
  ) {
    this.session = new CaseSession(`script_${String(index).padStart(4, '0')}`);
  }

  get finished(): boolean {
    return this.position === this.steps.length;
  }

  get dueMs(): number {
    if (this.finished) return Infinity;
    return this.lastStepMs + Number(this.steps[this.position].directives.get('wait') ?? 0) * 1000;
  }

  get ready(): boolean {
    return this.dueMs <= Date.now();
  }

  /** A case that waits for an expiry also counts on what has not expired yet, so it runs on without a pause. */
  async advance(door: Door): Promise<void> {
    const timed = this.steps.some((step) => step.directives.has('wait'));
    do await this.step(door);
    while (timed && this.ready);
  }

  private async step(door: Door): Promise<void> {
    const { variant, database, session } = this;
    const step = this.steps[this.position++];
    if (step.directives.has('native') && variant.door === 'http') return;
    if (step.directives.has('flush')) await database.flush(session.keyspace);
    if (step.directives.has('compact')) await database.compact(session.keyspace);

    const defaults = { pageSize: variant.pageSize ?? DEFAULT_PAGE_SIZE, prepare: variant.prepare ?? false };
    const { answer, output } = await session.run(door, step, defaults);
    const actual = normalize(step, output);
    if (actual.join('\n') !== step.expected.join('\n')) {
      this.mismatches.push({ step, actual, message: answer.kind === 'error' ? answer.message : '' });
    }

    if (variant.disturbed && answer.kind !== 'error' && /^\s*(INSERT|UPDATE|DELETE|BEGIN)/i.test(step.cql)) {
      const turn = (this.position + this.index + variant.shards) % 5;
      if (turn > 1) await database.flush(session.keyspace);
      if (turn === 4) await database.compact(session.keyspace);
    }
    this.lastStepMs = Date.now();
  }
}
