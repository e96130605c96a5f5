import { contentsOf, unsuitable } from '../../storage/backup/contents.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { StorageError } from '../../storage/store/errors.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import { OWNER_ROLE } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import { stores } from '../index/tables.ts';
import type { CatalogJournal } from './rows.ts';
import { newSigningKey, type TokenRow, type Tokens, tokenRow } from './tokens.ts';

export const DEVELOPMENT_TENANT = 'dev';

const PURPOSE = 'development';
const DAY_SECONDS = 86_400;
const TOKEN_LIFETIME_SECONDS = 365 * DAY_SECONDS;
const RENEWAL_MARGIN_MS = 90 * DAY_SECONDS * 1000;
const STANDING_TOKENS = [
  { id: 'dev-owner', tenant: DEVELOPMENT_TENANT, role: OWNER_ROLE },
  { id: 'dev-admin', tenant: null, role: 'admin' },
];

export interface DevelopmentTokens {
  readonly token: string;
  readonly adminToken: string;
}

/** A new database is made only where there is nothing: not among someone's files, nor over one that lost its catalog. */
export async function refuseOccupiedStore(objects: ObjectStore): Promise<void> {
  const contents = await contentsOf(objects);
  if (contents.kind === 'store' || contents.kind === 'nothing') return;
  throw unsuitable('The store', contents, 'Choose an empty folder or prefix.');
}

/** Marks an empty store as a development store, with its key and tenant, and refuses a store of another kind. */
export function ensureDevelopmentStore(journal: CatalogJournal, index: IndexDatabase, runtime: Runtime): Promise<void> {
  return journal.commit((createdAtMs) => {
    const store = index.select().from(stores).get();
    if (store?.purpose === PURPOSE) return null;
    if (store !== undefined) {
      const found = `This is a ${store.purpose} store, and "ebbdb dev" opens only its own`;
      throw new StorageError('unusable_store', `${found}. Choose another folder or prefix.`);
    }
    return {
      stores: [{ id: uniqueId(runtime), purpose: PURPOSE }],
      signingKeys: [newSigningKey(runtime)],
      tenants: [{ id: DEVELOPMENT_TENANT, createdAtMs }],
    };
  });
}

/** The same two tokens at every start, until they near their end. */
export async function developmentTokens(journal: CatalogJournal, tokens: Tokens): Promise<DevelopmentTokens> {
  let rows: TokenRow[] = [];
  await journal.commit((nowMs) => {
    rows = STANDING_TOKENS.flatMap(({ id }) => tokens.record(id) ?? []);
    if (rows.length > 0 && rows.every(({ expiresAtMs }) => expiresAtMs - nowMs > RENEWAL_MARGIN_MS)) return null;
    rows = STANDING_TOKENS.map((who) => tokenRow(who, nowMs, TOKEN_LIFETIME_SECONDS));
    return { tokens: rows };
  });
  const [owner, admin] = await Promise.all(rows.map((row) => tokens.sign(row)));
  return { token: owner.jwt, adminToken: admin.jwt };
}
