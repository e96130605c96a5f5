import { parseArgs } from 'node:util';
import { simulate } from './simulation.ts';
import { FAULTS } from './world/world.ts';

const PROGRESS_SEEDS = 1000;
const EXPLAINED_FAILURES = 20;

const { values: options } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    seeds: { type: 'string', default: '100000' },
    operations: { type: 'string', default: '200' },
    replay: { type: 'string' },
  },
});
const operations = wholeNumber('operations');
const passed = await (options.replay === undefined ? runMany(wholeNumber('from'), wholeNumber('seeds')) : replay());
process.exitCode = passed ? 0 : 1;

async function replay(): Promise<boolean> {
  const trace: string[] = [];
  const { failure } = await simulate(wholeNumber('replay'), operations, trace);
  console.log(trace.join('\n'));
  console.log(failure ?? 'Passed');
  return failure === undefined;
}

async function runMany(from: number, seeds: number): Promise<boolean> {
  // Faults make many errors, and their stacks are dear. A replay has them.
  Error.stackTraceLimit = 0;
  const totals = new Map(Object.keys(FAULTS).map((fault) => [fault, { times: 0, seeds: 0 }]));
  let failed = 0;
  let end = from + seeds;
  let seed = from;
  process.on('SIGINT', () => {
    end = seed + 1;
  });
  for (; seed < end; seed++) {
    const { failure, counts } = await simulate(seed, operations);
    for (const [what, times] of counts) {
      const total = totals.get(what) ?? { times: 0, seeds: 0 };
      totals.set(what, { times: total.times + times, seeds: total.seeds + 1 });
    }
    if (failure !== undefined && ++failed <= EXPLAINED_FAILURES) {
      console.log(`Seed ${seed} failed (see --replay ${seed}): ${failure.message.split('\n', 2).join('')}`);
    }
    if ((seed - from + 1) % PROGRESS_SEEDS === 0)
      console.log(`${seed - from + 1} seeds, ${failed} failed, ${cpuSeconds()} s of CPU`);
  }
  console.table(Object.fromEntries([...totals].sort(([left], [right]) => (left < right ? -1 : 1))));
  console.log(`Seeds ${from} to ${end - 1}, ${operations} operations each: ${failed} failed, ${cpuSeconds()} s of CPU`);
  return failed === 0;
}

function cpuSeconds(): string {
  const { user, system } = process.cpuUsage();
  return ((user + system) / 1e6).toFixed(1);
}

function wholeNumber(name: keyof typeof options): number {
  if (!/^\d+$/.test(options[name] ?? '')) throw new Error(`--${name} takes a whole number`);
  return Number(options[name]);
}
