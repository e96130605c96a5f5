import { DELETION_BYTES, type Deletion, readDeletion } from './deletion.ts';
import type { Int64, KeyWindow } from './keys.ts';
import { EMPTY_PAGE, type Page, readSize, sizeWidth } from './output.ts';
import {
  BOUNDARY,
  BOUNDARY_ABOVE,
  BOUNDARY_BELOW,
  CELL_NOTED,
  CELL_OWN_EXPIRY,
  CELL_OWN_TIMESTAMP,
  CELL_PATH,
  CELL_TOMBSTONE,
  emptyStamp,
  ROW_DELETED,
  ROW_EXPIRING,
  ROW_INSERTED,
  ROW_NOTED,
  type Stamp,
} from './row-format.ts';

/** Going back to the first cell is cheapest, until this many have been passed. Then an index keeps any order linear. */
const SKIPS_BEFORE_INDEX = 96;
const INDEXED = 2 ** 30;

/** A reusable window onto one encoded row or boundary, and a cursor over its cells. It copies nothing. */
export class RowReader implements KeyWindow {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  start = 0;
  end = 0;
  keyStart = 0;
  keyEnd = 0;
  keyNoteStart = 0;
  keyNoteEnd = 0;
  flags = 0;
  /** The time against which `isLive`, `seekColumn` and `nextCell` judge expiry. */
  nowSeconds = 0;

  columnId = -1;
  cellFlags = 0;
  pathStart = 0;
  pathEnd = 0;
  pathNoteStart = 0;
  pathNoteEnd = 0;
  valueStart = 0;
  /** Also where the next cell starts. */
  valueEnd = 0;

  /** Where the payload size stands, followed by timestamp, expiry and deletion. */
  private headerAt = 0;
  private cellsAt = 0;
  private cellStampAt = 0;
  private skips = 0;
  private columnStarts: Map<number, number> | null = null;
  private readonly scratchStamp = emptyStamp();

  open(page: Page, start: number, end: number): void {
    const { view } = page;
    if (view !== this.view) {
      this.view = view;
      this.bytes = page.bytes;
    }
    const keySize = readSize(view, start);
    let at = start + sizeWidth(keySize);
    this.start = start;
    this.end = end;
    this.keyStart = at;
    at += keySize;
    this.keyEnd = at;
    const flags = view.getUint8(at++);
    this.flags = flags;
    const noteSize = flags & ROW_NOTED ? readSize(view, at) : 0;
    if (flags & ROW_NOTED) at += sizeWidth(noteSize);
    this.keyNoteStart = at;
    at += noteSize;
    this.keyNoteEnd = at;
    this.headerAt = at;
    this.cellsAt = at + 12 + (flags & ROW_EXPIRING ? 8 : 0) + (flags & ROW_DELETED ? DELETION_BYTES : 0);
    this.skips = 0;
    this.restart();
  }

  /** Goes back to before the first cell. */
  restart(): void {
    this.columnId = -1;
    this.valueEnd = this.cellsAt;
  }

  get payloadBytes(): number {
    return this.view.getInt32(this.headerAt, true);
  }

  get hasCells(): boolean {
    return this.cellsAt < this.end;
  }

  get isBoundary(): boolean {
    return (this.flags & BOUNDARY) !== 0;
  }

  /** For a boundary: the range deletion on one side of it. */
  deletionBeside(above: boolean): Deletion | null {
    if (!(this.flags & (above ? BOUNDARY_ABOVE : BOUNDARY_BELOW))) return null;
    return readDeletion(this.view, this.headerAt + (above && this.flags & BOUNDARY_BELOW ? DELETION_BYTES : 0));
  }

  deletion(): Deletion | null {
    return this.flags & ROW_DELETED ? readDeletion(this.view, this.cellsAt - DELETION_BYTES) : null;
  }

  /** 0 if the row's stamp has no TTL. */
  expiresAt(): number {
    return this.flags & ROW_EXPIRING ? this.view.getUint32(this.headerAt + 16, true) : 0;
  }

  /** The stamp of the insertion, and of the cells that have none of their own. */
  readStamp(into: Stamp): Stamp {
    into.low = this.view.getInt32(this.headerAt + 4, true);
    into.high = this.view.getInt32(this.headerAt + 8, true);
    into.ttl = this.flags & ROW_EXPIRING ? this.view.getInt32(this.headerAt + 12, true) : 0;
    into.expiresAt = this.expiresAt();
    return into;
  }

  readCellStamp(into: Stamp): Stamp {
    this.readStamp(into);
    let at = this.cellStampAt;
    if (this.cellFlags & CELL_OWN_TIMESTAMP) {
      into.low = this.view.getInt32(at, true);
      into.high = this.view.getInt32(at + 4, true);
      at += 8;
    }
    if (this.cellFlags & CELL_OWN_EXPIRY) {
      into.ttl = this.view.getInt32(at, true);
      into.expiresAt = this.view.getUint32(at + 4, true);
    }
    return into;
  }

  cellTimestamp(): Int64 {
    const { high, low } = this.readCellStamp(this.scratchStamp);
    return { high, low };
  }

  cellExpiresAt(): number {
    if (!(this.cellFlags & CELL_OWN_EXPIRY)) return this.expiresAt();
    return this.view.getUint32(this.cellStampAt + (this.cellFlags & CELL_OWN_TIMESTAMP ? 12 : 4), true);
  }

  isLive(): boolean {
    if (this.flags & ROW_INSERTED && this.isUnexpired(this.expiresAt())) return true;
    let live = false;
    while (!live && this.advance()) live = this.isCellLive();
    this.restart();
    return live;
  }

  /** When a live row will have expired altogether; 0 is never. */
  liveUntil(): number {
    let until = this.flags & ROW_INSERTED ? this.expiresAt() || Infinity : 0;
    for (this.restart(); this.advance(); ) {
      if (this.isCellLive()) until = Math.max(until, this.cellExpiresAt() || Infinity);
    }
    this.restart();
    return until === Infinity ? 0 : until;
  }

  /** Moves to the next cell, live or not. */
  advance(): boolean {
    if (this.valueEnd >= this.end) return false;
    this.openCell(this.valueEnd);
    return true;
  }

  seekColumn(columnId: number): boolean {
    const { view, end } = this;
    let at = this.valueEnd;
    if (columnId <= this.columnId || this.skips === INDEXED) {
      at = this.skips < SKIPS_BEFORE_INDEX ? this.cellsAt : this.lookUp(columnId);
    }
    while (at < end) {
      const found = view.getUint16(at, true);
      if (found > columnId) break;
      if (found === columnId) {
        this.openCell(at);
        return this.isCellLive() || this.nextCell();
      }
      const size = readSize(view, at + 3);
      at += 3 + sizeWidth(size) + size;
      this.skips++;
    }
    this.columnId = columnId;
    this.valueEnd = at;
    return false;
  }

  nextCell(): boolean {
    while (this.valueEnd < this.end && this.view.getUint16(this.valueEnd, true) === this.columnId) {
      this.openCell(this.valueEnd);
      if (this.isCellLive()) return true;
    }
    return false;
  }

  /** Moves to the cell that starts at an offset. */
  openCell(start: number): void {
    const { view } = this;
    const flags = view.getUint8(start + 2);
    const size = readSize(view, start + 3);
    let at = start + 3 + sizeWidth(size);
    this.columnId = view.getUint16(start, true);
    this.cellFlags = flags;
    this.cellStampAt = at;
    this.valueEnd = at + size;
    if (flags & CELL_OWN_TIMESTAMP) at += 8;
    if (flags & CELL_OWN_EXPIRY) at += 8;
    if (flags & CELL_PATH) at = this.openPath(at);
    else this.pathStart = this.pathEnd = this.pathNoteStart = this.pathNoteEnd = at;
    this.valueStart = at;
  }

  private openPath(at: number): number {
    const pathSize = readSize(this.view, at);
    this.pathStart = at + sizeWidth(pathSize);
    this.pathEnd = this.pathStart + pathSize;
    const noted = (this.cellFlags & CELL_NOTED) !== 0;
    const noteSize = noted ? readSize(this.view, this.pathEnd) : 0;
    this.pathNoteStart = this.pathEnd + (noted ? sizeWidth(noteSize) : 0);
    this.pathNoteEnd = this.pathNoteStart + noteSize;
    return this.pathNoteEnd;
  }

  private isCellLive(): boolean {
    return !(this.cellFlags & CELL_TOMBSTONE) && this.isUnexpired(this.cellExpiresAt());
  }

  private isUnexpired(expiresAt: number): boolean {
    return expiresAt === 0 || this.nowSeconds < expiresAt;
  }

  /** Where the column's first cell is, or the row's end if it has none. */
  private lookUp(columnId: number): number {
    if (this.skips !== INDEXED) {
      this.skips = INDEXED;
      this.columnStarts = new Map();
      this.restart();
      for (let at = this.cellsAt, last = -1; this.advance(); at = this.valueEnd, last = this.columnId) {
        if (this.columnId !== last) this.columnStarts.set(this.columnId, at);
      }
    }
    return this.columnStarts?.get(columnId) ?? this.end;
  }
}
