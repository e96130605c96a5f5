import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';

export function refuseLargeResult(sizeBytes: number): void {
  if (sizeBytes > LIMITS.resultBytes) {
    throw invalid(`The result is larger than ${LIMITS.resultBytes / 2 ** 20} MiB. Read it in pages, or add a LIMIT.`);
  }
}
