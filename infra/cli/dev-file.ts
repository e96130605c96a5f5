import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../process/operator-error.ts';

/** How to reach the `ebbdb dev` that last started in a data folder. */
export interface DevFile {
  readonly url: string;
  readonly token: string;
  readonly adminToken: string;
  readonly pid: number;
  readonly cqlPort: number;
  readonly cqlAuthPort: number;
}

export function devFilePath(dataFolder: string): string {
  return join(dataFolder, 'dev.json');
}

/** A reader sees the old file or the whole new one, and only its owner can read either. */
export async function writeDevFile(dataFolder: string, content: DevFile): Promise<void> {
  const draft = `${devFilePath(dataFolder)}.new`;
  await rm(draft, { force: true });
  await writeFile(draft, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
  await rename(draft, devFilePath(dataFolder));
}

export async function readDevFile(dataFolder: string): Promise<DevFile> {
  const path = devFilePath(dataFolder);
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch (cause) {
    const advice = 'Start "ebbdb dev", name its folder with --data, or give --url and --token.';
    throw new OperatorError(`Cannot read ${path}. ${advice}`, { cause });
  }
}
