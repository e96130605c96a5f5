import { Argument, program } from 'commander';
import { startTestDatabase } from '../harness/database.ts';
import { CLIENTS } from './clients.ts';

program
  .name('npm run drivers --')
  .description('Runs the stock drivers, cqlsh and the Spring example against EbbDB')
  .addArgument(new Argument('[clients...]', 'all of them by default').choices(Object.keys(CLIENTS)))
  .option('--port <port>', 'of a server on 127.0.0.1, in place of starting EbbDB')
  .parse();
const { port } = program.opts<{ port?: string }>();

const database = port === undefined ? await startTestDatabase({ shards: 4, store: 'folder' }) : undefined;
for (const name of program.args.length > 0 ? program.args : Object.keys(CLIENTS)) {
  try {
    await CLIENTS[name](String(port ?? database?.cqlPort));
    console.log(`${name}: passed`);
  } catch (error) {
    console.log(`${name}: FAILED`, error);
    process.exitCode = 1;
  }
}
await database?.close();
for (const error of database?.errors ?? []) {
  console.log('EbbDB reported', error);
  process.exitCode = 1;
}
