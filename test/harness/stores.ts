import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { forEachAhead } from '../../storage/store/read-ahead.ts';

export type StoreKind = 'memory' | 'folder' | 's3';

const endpoint = process.env.EBBDB_TEST_S3_ENDPOINT;
const bucket = process.env.EBBDB_TEST_S3_BUCKET ?? 'ebbdb-test';

/** Whether there is a MinIO to test on. */
export const hasS3 = Boolean(endpoint);

/** The URL of an empty store. For S3, it points the AWS_* variables of this process and its children at MinIO. */
export async function testStoreUrl(kind: 'folder' | 's3', folder: string): Promise<string> {
  if (kind === 'folder') return join(folder, 'store');
  if (!hasS3) throw new Error('Set EBBDB_TEST_S3_ENDPOINT to test on S3');
  process.env.AWS_ENDPOINT_URL_S3 = endpoint;
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  process.env.AWS_REGION ??= 'us-east-1';
  process.env.AWS_ACCESS_KEY_ID ??= 'minioadmin';
  process.env.AWS_SECRET_ACCESS_KEY ??= 'minioadmin';

  const { BucketAlreadyOwnedByYou, CreateBucketCommand, S3Client } = await import('@aws-sdk/client-s3');
  const client = new S3Client({ endpoint, forcePathStyle: true });
  try {
    await client.send(new CreateBucketCommand({ Bucket: bucket }));
  } catch (error) {
    if (!(error instanceof BucketAlreadyOwnedByYou)) throw error;
  } finally {
    client.destroy();
  }
  return `s3://${bucket}/${randomUUID()}`;
}

export async function copyObjects(source: ObjectStore, target: ObjectStore): Promise<void> {
  await forEachAhead(await source.list(''), async ({ key }) => {
    const bytes = await source.get(key);
    if (bytes !== undefined) await target.create(key, bytes);
  });
}
