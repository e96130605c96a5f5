// Takes out each guard in turn, as its file is loaded, and demands that a test which passed now fails.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createVitest, type TestCase } from 'vitest/node';
import { GUARDS, type Guard, LAST_HAZARD, NOT_BUILT, takeOut } from './guards.ts';

const wanted = process.argv.slice(2).map((name) => Number(name.replace(/^H/i, '')));
const hazards = wanted.length > 0 ? wanted : Array.from({ length: LAST_HAZARD }, (_, index) => index + 1);
const guards = GUARDS.filter(({ hazard }) => hazards.includes(hazard));
const passing = new Set((await runTests(guards, undefined)).filter(hasState('passed')).map(({ fullName }) => fullName));

let unproven = 0;
for (const hazard of hazards) {
  const own = guards.filter((guard) => guard.hazard === hazard);
  if (own.length === 0) {
    console.log(`H${hazard} has no guard: ${NOT_BUILT.get(hazard) ?? 'UNPROVEN'}`);
    if (!NOT_BUILT.has(hazard)) unproven++;
  }
  for (const guard of own) {
    const broken = (await runTests([guard], guard))
      .filter(hasState('failed'))
      .find((test) => passing.has(test.fullName));
    const [error] = broken?.result().errors ?? [];
    // An edit that no longer fits the code around it proves nothing.
    const isProven = error !== undefined && error.name !== 'ReferenceError' && error.name !== 'TypeError';
    if (!isProven) unproven++;
    console.log(`H${hazard} ${isProven ? 'proven' : 'UNPROVEN'}: ${guard.name}`);
    console.log(`    without it, ${error ? `"${broken?.name}" fails: ${error.message}` : 'no test fails that passed'}`);
  }
}
console.log(`${guards.length} guards taken out, ${unproven} unproven`);
process.exitCode = unproven === 0 ? 0 : 1;

async function runTests(of: readonly Guard[], without: Guard | undefined): Promise<TestCase[]> {
  const path = without && resolve(without.file);
  const edited = without && takeOut(without, await readFile(without.file, 'utf8'));
  const plugin = {
    name: 'take-out-guard',
    enforce: 'pre' as const,
    load: (id: string) => (id === path ? edited : undefined),
  };
  const testNamePattern = of.map(({ hazard, testName }) => testName ?? `H${hazard}:`).join('|');
  const vitest = await createVitest('test', { watch: false, reporters: [{}], testNamePattern }, { plugins: [plugin] });
  try {
    const { testModules } = await vitest.start(of.map(({ testFile }) => testFile));
    return testModules.flatMap((module) => [...module.children.allTests()]);
  } finally {
    await vitest.close();
  }
}

function hasState(state: string): (test: TestCase) => boolean {
  return (test) => test.result().state === state;
}
