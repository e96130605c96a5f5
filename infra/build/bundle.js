// Builds dist/cli.js. Libraries in JavaScript are bundled too: loading them file by file takes most of a second.
import { chmod, cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: { cli: 'infra/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  sourcemap: true,
  external: ['@aws-sdk/*', '@node-rs/crc32', 'better-sqlite3', 'lz4-napi', 'pino', 'snappy'],
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
// The bundle looks for them beside itself, as the source does.
await cp('control-plane/index/migrations', 'dist/migrations', { recursive: true });
await chmod('dist/cli.js', 0o755);
