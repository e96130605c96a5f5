import { compareDeletions, type Deletion, newer } from '../rows/deletion.ts';
import type { Slice } from '../rows/keys.ts';
import { compareBytes } from '../rows/output.ts';

/**
 * The range deletions of one partition, as the boundaries between disjoint stretches, in a treap that is copied along
 * the path of each change. A reader keeps the root of its snapshot, and a deletion costs a logarithm.
 */
export interface DeletedRanges {
  readonly key: Uint8Array;
  /** In force from `key` to the next boundary. */
  readonly above: Deletion | null;
  readonly priority: number;
  readonly left: DeletedRanges | null;
  readonly right: DeletedRanges | null;
}

type Tree = DeletedRanges | null;

/** `nextPriority` gives numbers with no order among them. */
export function withDeletion(tree: Tree, { start, end }: Slice, deletion: Deletion, nextPriority: () => number): Tree {
  if (compare(start, end) >= 0) return tree;
  const [before, rest] = split(tree, start, false);
  const [within, after] = split(rest, end, true);
  let rebuilt: Tree = null;
  let inForce = lastBefore(before, start, false)?.above ?? null;
  const add = (key: Uint8Array, above: Deletion | null): void => {
    if (compareDeletions(above, inForce) === 0) return;
    inForce = above;
    rebuilt = join(rebuilt, { key, above, priority: nextPriority(), left: null, right: null });
  };
  add(start, newer(deletion, lastBefore(tree, start, true)?.above ?? null));
  for (let old = firstFrom(within, start, false); old !== null; old = firstFrom(within, old.key, false)) {
    if (compare(old.key, end) < 0) add(old.key, newer(deletion, old.above));
  }
  add(end, lastBefore(tree, end, true)?.above ?? null);
  return join(join(before, rebuilt), after);
}

export function firstFrom(tree: Tree, key: Uint8Array, inclusive: boolean): Tree {
  let first: Tree = null;
  for (let node = tree; node !== null; ) {
    const qualifies = !isBefore(node, key, !inclusive);
    if (qualifies) first = node;
    node = qualifies ? node.left : node.right;
  }
  return first;
}

export function lastBefore(tree: Tree, key: Uint8Array, inclusive: boolean): Tree {
  let last: Tree = null;
  for (let node = tree; node !== null; ) {
    const qualifies = isBefore(node, key, inclusive);
    if (qualifies) last = node;
    node = qualifies ? node.right : node.left;
  }
  return last;
}

function compare(a: Uint8Array, b: Uint8Array): number {
  return compareBytes(a, 0, a.length, b, 0, b.length);
}

function isBefore(node: DeletedRanges, key: Uint8Array, inclusive: boolean): boolean {
  return compare(node.key, key) < (inclusive ? 1 : 0);
}

function branch({ key, above, priority }: DeletedRanges, left: Tree, right: Tree): DeletedRanges {
  return { key, above, priority, left, right };
}

function split(tree: Tree, key: Uint8Array, inclusive: boolean): [Tree, Tree] {
  if (tree === null) return [null, null];
  if (isBefore(tree, key, inclusive)) {
    const [left, right] = split(tree.right, key, inclusive);
    return [branch(tree, tree.left, left), right];
  }
  const [left, right] = split(tree.left, key, inclusive);
  return [left, branch(tree, right, tree.right)];
}

function join(left: Tree, right: Tree): Tree {
  if (left === null || right === null) return left ?? right;
  return left.priority > right.priority
    ? branch(left, left.left, join(left.right, right))
    : branch(right, join(left, right.left), right.right);
}
