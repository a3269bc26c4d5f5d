import { haveSameItems } from "../core/lists.js";

/**
 * Makes a function that joins parts into the key of a map, and gives the very same string while they stay the same.
 * Copies come one after another, and spelling and hashing a key for each is most of the time that looking them up takes.
 */
export function keySpeller(): (parts: readonly (string | number | boolean)[]) => string {
  let last: readonly unknown[] = [];
  let key = "";
  return (parts) => {
    if (!haveSameItems(parts, last)) key = (last = parts).join("/");
    return key;
  };
}
