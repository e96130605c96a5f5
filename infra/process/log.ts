import { type DestinationStream, type Logger, pino } from 'pino';

const MAX_CAUSES = 5;

/** JSON lines. Log an error as `{ err }`. */
export function createLog(destination: DestinationStream): Logger {
  return pino(
    { timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: (error) => described(error, 0) } },
    destination,
  );
}

/** Only these fields: an S3 error's others can repeat the signed request, session token included. */
function described(error: unknown, depth: number): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const cause = error.cause === undefined || depth === MAX_CAUSES ? undefined : described(error.cause, depth + 1);
  return { type: error.name, message: error.message, stack: error.stack, cause };
}
