import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { program } from 'commander';
import { untilBuilt } from './doors/built.ts';
import { CaseSession, DEFAULT_PAGE_SIZE, mustSend } from './doors/door.ts';
import { DriverDoor } from './doors/driver-door.ts';
import { type Case, formatScript, normalize, parseScript } from './script.ts';

program
  .name('npm run record --')
  .description("Fills in the expected output of scripts with a running Cassandra's answers")
  .argument('<files...>')
  .option('--port <port>', "Cassandra's port on 127.0.0.1", process.env.CASSANDRA_PORT ?? '19042')
  .option('--case <text>', 'only the cases whose name holds this text', '')
  .parse();
const options = program.opts<{ port: string; case: string }>();

const door = new DriverDoor(Number(options.port));
try {
  for (const file of program.args) {
    const script = parseScript(readFileSync(file, 'utf8'));
    for (const scriptCase of script.cases) {
      if (scriptCase.name.includes(options.case)) await recordCase(file, scriptCase);
    }
    writeFileSync(file, formatScript(script));
  }
} finally {
  await door.close();
}

async function recordCase(file: string, { steps }: Case): Promise<void> {
  const session = new CaseSession(`recording_${randomBytes(4).toString('hex')}`);
  await session.open(door);
  try {
    for (const step of steps) {
      await sleep(Number(step.directives.get('wait') ?? 0) * 1000);
      const { answer, output } = await session.run(door, step, { pageSize: DEFAULT_PAGE_SIZE, prepare: false });
      if (answer.kind === 'done' && /^\s*CREATE\s+(CUSTOM\s+INDEX|INDEX|MATERIALIZED)/i.test(step.cql)) {
        await untilBuilt(door, session.keyspace);
      }
      if (step.directives.has('differs')) continue;
      const recorded = normalize(step, output);
      if (answer.kind === 'error' && recorded[0] !== step.expected[0]) {
        console.log(`${file}:${step.line}: ${answer.code}: ${answer.message}`);
      }
      step.expected = recorded;
    }
  } finally {
    for (const [literal] of await mustSend(door, 'SELECT keyspace_name FROM system_schema.keyspaces')) {
      const name = literal.slice(1, -1);
      if (name.startsWith(session.keyspace)) await mustSend(door, `DROP KEYSPACE "${name}"`);
    }
  }
}
