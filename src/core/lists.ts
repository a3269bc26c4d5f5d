/** Takes `item` out of `list`, if it is there. */
export function removeFrom<T>(list: T[] | null | undefined, item: T): void {
  const index = list?.indexOf(item) ?? -1;
  if (index >= 0) list!.splice(index, 1);
}

export function haveSameItems<T>(first: readonly T[], second: readonly T[]): boolean {
  return first.length === second.length && first.every((item, at) => item === second[at]);
}
