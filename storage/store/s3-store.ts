import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { type Runtime, sleep } from '../runtime/runtime.ts';
import type { RemoteStore } from './cached-store.ts';
import { StorageError } from './errors.ts';
import { type Creation, creationOf, type ListedObject, wholeRange } from './object-store.ts';
import { tierOf } from './tiers.ts';

/** The waits between attempts. The first is none, since MinIO drops a connection after answering 412 on it. */
const RETRY_DELAYS_MS = [0, 50, 200, 800, 2000];
const REQUEST_TIMEOUT_MS = 5000;
/** A transfer slower than 1 MB a second counts as stalled. */
const SLOWEST_BYTES_PER_MS = 1000;
const KEYS_PER_PAGE = 1000;

/** The time that one attempt has left. */
interface Deadline {
  readonly abortSignal: AbortSignal;
  /** Starts the time anew, with enough for a body of this size. */
  allow(sizeBytes: number): void;
}

/** Objects in a bucket that honours `If-None-Match: *`. The standard AWS_* variables say where it is and who we are. */
export class S3Store implements RemoteStore {
  private readonly client: S3Client;
  /** Nothing once the bucket has said that it has no such class, as MinIO does. */
  private coldClass: 'STANDARD_IA' | undefined = 'STANDARD_IA';

  /** `prefix` is empty or ends in `/`. */
  constructor(
    private readonly bucket: string,
    private readonly prefix: string,
    private readonly runtime: Runtime,
  ) {
    const { AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL, AWS_REGION, AWS_DEFAULT_REGION } = process.env;
    const endpoint = AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL || undefined;
    // The SDK warns that its later releases drop Node 20, which is why this one is pinned.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    this.client = new S3Client({
      endpoint,
      forcePathStyle: endpoint !== undefined,
      region: AWS_REGION || AWS_DEFAULT_REGION || (endpoint && 'us-east-1'),
      // The SDK would retry after a lost reply, and then report our own object as a conflict.
      maxAttempts: 1,
      // Objects carry their own checksums, and not every store takes the SDK's.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      expectContinueHeader: false,
      cacheMiddleware: true,
    });
  }

  async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const StorageClass = tierOf(key) === 'cold' ? this.coldClass : undefined;
    const request = { ...this.locate(key), Body: bytes, IfNoneMatch: '*', StorageClass };
    try {
      const created = await this.retrying(`write ${key}`, async (deadline) => {
        deadline.allow(bytes.length);
        try {
          await this.client.send(new PutObjectCommand(request), { abortSignal: deadline.abortSignal });
          return true;
        } catch (error) {
          if (statusOf(error) === 412) return false;
          throw error;
        }
      });
      if (created) return 'mine';
      // What is in the way may be an earlier attempt of ours, whose reply was lost.
      const stored = await this.get(key);
      return stored === undefined ? 'theirs' : creationOf(bytes, stored);
    } catch (cause) {
      if (StorageClass !== undefined && ((cause as Error).cause as Error | undefined)?.name === 'InvalidStorageClass') {
        this.coldClass = undefined;
        return this.create(key, bytes);
      }
      throw new StorageError('outcome_unknown', 'The store did not confirm a write', cause);
    }
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return this.download(key, undefined);
  }

  async getRange(key: string, offset: number, length: number): Promise<Uint8Array> {
    if (length === 0) return Buffer.alloc(0);
    return wholeRange(key, await this.getUpTo(key, offset, length), length);
  }

  getUpTo(key: string, offset: number, length: number): Promise<Uint8Array | undefined> {
    return this.download(key, `bytes=${offset}-${offset + length - 1}`);
  }

  async list(prefix: string, limit = Number.POSITIVE_INFINITY): Promise<ListedObject[]> {
    const listed: ListedObject[] = [];
    let continuation: string | undefined;
    do {
      const request = {
        Bucket: this.bucket,
        Prefix: this.prefix + prefix,
        MaxKeys: Math.min(limit - listed.length, KEYS_PER_PAGE),
        ContinuationToken: continuation,
      };
      const page = await this.retrying(`list ${prefix}`, ({ abortSignal }) =>
        this.client.send(new ListObjectsV2Command(request), { abortSignal }),
      );
      for (const { Key = '', Size = 0 } of page.Contents ?? []) {
        listed.push({ key: Key.slice(this.prefix.length), sizeBytes: Size });
      }
      continuation = page.NextContinuationToken;
    } while (continuation && listed.length < limit);
    return listed;
  }

  async delete(key: string): Promise<void> {
    await this.retrying(`delete ${key}`, ({ abortSignal }) =>
      this.client.send(new DeleteObjectCommand(this.locate(key)), { abortSignal }),
    );
  }

  close(): void {
    this.client.destroy();
  }

  private locate(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.prefix + key };
  }

  private download(key: string, range: string | undefined): Promise<Uint8Array | undefined> {
    return this.retrying(`read ${key}`, async (deadline) => {
      try {
        const command = new GetObjectCommand({ ...this.locate(key), Range: range });
        const reply = await this.client.send(command, { abortSignal: deadline.abortSignal });
        deadline.allow(reply.ContentLength ?? 0);
        if (reply.Body === undefined) throw new Error('the reply had no body');
        const bytes = await reply.Body.transformToByteArray();
        return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      } catch (error) {
        // Any other 404, such as that of a missing bucket, says nothing about the key.
        if (error instanceof S3ServiceException && error.name === 'NoSuchKey') return undefined;
        if (statusOf(error) === 416) return Buffer.alloc(0);
        throw error;
      }
    });
  }

  private async retrying<Result>(action: string, attempt: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.withDeadline(attempt);
      } catch (cause) {
        const failure = `Could not ${action} in s3://${this.bucket}/${this.prefix}`;
        if (!isPassing(cause)) throw new StorageError('unusable_store', failure, cause);
        if (failures === RETRY_DELAYS_MS.length) throw new StorageError('unavailable', failure, cause);
        await sleep(this.runtime, RETRY_DELAYS_MS[failures]);
      }
    }
  }

  /** The SDK's own timeouts do not cover a body that stalls. */
  private async withDeadline<Result>(attempt: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    let cancel = this.runtime.after(REQUEST_TIMEOUT_MS, abort);
    const allow = (sizeBytes: number): void => {
      cancel();
      cancel = this.runtime.after(REQUEST_TIMEOUT_MS + sizeBytes / SLOWEST_BYTES_PER_MS, abort);
    };
    try {
      return await attempt({ abortSignal: controller.signal, allow });
    } finally {
      cancel();
    }
  }
}

function statusOf(error: unknown): number | undefined {
  return (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;
}

/** Whether sending the same request again may go better. */
function isPassing(error: unknown): boolean {
  const { name } = error as Error;
  if (name === 'ConditionalRequestConflict' || name === 'RequestTimeout') return true;
  if (name === 'CredentialsProviderError') return false;
  const status = statusOf(error);
  return status === undefined || status < 300 || status === 408 || status === 429 || (status >= 500 && status !== 501);
}
