import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that lasts as long as the running test. A concurrent test passes the hook from its context. */
export async function scratchFolder(afterTest = onTestFinished): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'ebbdb-durability-'));
  afterTest(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
