/** Takes `item` out of `list`, if it is there. */
export function removeFrom<T>(list: T[] | null | undefined, item: T): void {
  const index = list?.indexOf(item) ?? -1;
  if (index >= 0) list!.splice(index, 1);
}
