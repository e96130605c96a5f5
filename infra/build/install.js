// Installs and builds, so that `npm start` and `npm test` work on a fresh clone.
// npm writes .package-lock.json last. Without it an install was interrupted, and only `npm ci` repairs that.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const command = existsSync('node_modules/.package-lock.json') ? ['install', '--no-save'] : ['ci'];
const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...command, '--include=dev'], {
  stdio: 'inherit',
});
process.exit(status ?? 1);
