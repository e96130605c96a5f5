import { ByteWriter } from '../bytes/byte-writer.ts';
import { readInt32 } from '../bytes/int64.ts';
import { readUnsignedVint, vintLength, writeUnsignedVint } from '../bytes/vint.ts';
import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { copyInto, copyOf, rangeOf, writeInt32 } from './scalars.ts';
import { fixedLength } from './traits.ts';
import type { Value, VectorType } from './type.ts';

// Splitting takes valid values, and its parts may share their memory. Packing does not sort.

export type Entry = readonly [key: Uint8Array, value: Uint8Array];

/** The elements of a list or set. */
export function splitElements(value: Uint8Array): Uint8Array[] {
  return splitFrom(value, 4) as Uint8Array[];
}

export function splitEntries(value: Uint8Array): Entry[] {
  const items = splitElements(value);
  const entries: Entry[] = [];
  for (let index = 0; index < items.length; index += 2) entries.push([items[index], items[index + 1]]);
  return entries;
}

/** The fields of a tuple or user type. Those missing at the end are null. */
export function splitFields(value: Uint8Array): Value[] {
  return splitFrom(value, 0);
}

export function splitVector(type: VectorType, value: Uint8Array): Uint8Array[] {
  const width = fixedLength(type.element);
  const elements: Uint8Array[] = [];
  for (let at = 0; at < value.length; ) {
    const start = vectorElementStart(width, value, at);
    at = vectorElementEnd(width, value, at);
    elements.push(partOf(value, start, at));
  }
  return elements;
}

/** Where the bytes of the element at `at` start, given the `fixedLength` of its type. */
export function vectorElementStart(width: number, bytes: Uint8Array, at: number): number {
  return width < 0 ? at + vintLength(bytes[at]) : at;
}

export function vectorElementEnd(width: number, bytes: Uint8Array, at: number): number {
  return width < 0 ? at + vintLength(bytes[at]) + readUnsignedVint(bytes, at) : at + width;
}

/** Only a list that a SELECT computes can hold null. */
export function packElements(elements: readonly Value[]): Uint8Array {
  const packed = packFrom(elements, 4);
  writeInt32(packed, 0, elements.length);
  return packed;
}

export function packEntries(entries: readonly Entry[]): Uint8Array {
  const items: Uint8Array[] = [];
  for (const entry of entries) items.push(entry[0], entry[1]);
  const packed = packFrom(items, 4);
  writeInt32(packed, 0, entries.length);
  return packed;
}

export function packFields(fields: readonly Value[]): Uint8Array {
  return packFrom(fields, 0);
}

export function packVector(type: VectorType, elements: readonly Uint8Array[]): Uint8Array {
  if (elements.length !== type.dimensions) {
    throw invalid(`The vector needs exactly ${type.dimensions} elements, not ${elements.length}.`);
  }
  const width = fixedLength(type.element);
  const out = new ByteWriter();
  for (const element of elements) {
    if (width < 0) writeUnsignedVint(BigInt(element.length), out);
    else if (element.length !== width) throw invalid('A vector cannot hold an empty value: give every element.');
    checkPackedSize(out.length + element.length);
    out.raw(element);
  }
  return out.copy();
}

function splitFrom(value: Uint8Array, start: number): Value[] {
  const items: Value[] = [];
  for (let at = start; at < value.length; ) {
    const length = readInt32(value, at);
    at += 4;
    items.push(length < 0 ? null : partOf(value, at, at + length));
    if (length > 0) at += length;
  }
  return items;
}

function partOf(value: Uint8Array, start: number, end: number): Uint8Array {
  return end - start <= 64 ? copyOf(value, start, end) : rangeOf(value, start, end);
}

function packFrom(items: readonly Value[], start: number): Uint8Array {
  let size = start;
  for (const item of items) size += item === null ? 4 : 4 + item.length;
  checkPackedSize(size);
  const packed = new Uint8Array(size);
  let at = start;
  for (const item of items) {
    writeInt32(packed, at, item === null ? -1 : item.length);
    at += 4;
    if (item === null) continue;
    copyInto(packed, at, item, 0, item.length);
    at += item.length;
  }
  return packed;
}

function checkPackedSize(sizeBytes: number): void {
  if (sizeBytes > LIMITS.requestBytes) {
    throw invalid(`A collection, tuple or vector is over ${LIMITS.requestBytes} bytes: spread it over several rows.`);
  }
}
