import { corrupt } from '../store/errors.ts';
import { readFrame } from './frame.ts';
import type { Extent, SSTableReference } from './reference.ts';
import { SSTableIndex } from './sstable-index.ts';

/** Checks every frame of an SSTable, given the whole object that holds it. Throws `corrupt`. */
export function checkSSTable({ key, offset, index, attachments }: SSTableReference, object: Uint8Array): void {
  const unframe = ([start, end]: Extent, part: string): Uint8Array => {
    const payload = readFrame(object.subarray(offset + start, offset + end));
    if (payload === null) throw corrupt(key, `${part} fails its checksum`);
    return payload;
  };
  const blocks = new SSTableIndex(unframe(index, 'its index'));
  for (let block = 0; block < blocks.blockCount; block++) {
    unframe([blocks.offset(block), blocks.offset(block + 1)], `block ${block}`);
  }
  for (const [name, extent] of Object.entries(attachments)) unframe(extent, `its attachment ${name}`);
}
