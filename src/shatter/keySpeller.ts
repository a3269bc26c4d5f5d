/**
 * Makes a function that joins parts into the key of a map, and gives the very same string while they stay the same.
 * Copies come one after another, and spelling and hashing a key for each is most of the time that looking them up takes.
 */
export function keySpeller(): (parts: readonly (string | number | boolean)[]) => string {
  let last: readonly unknown[] = [];
  let key = "";
  return (parts) => {
    let same = parts.length === last.length;
    for (let index = 0; same && index < parts.length; index++) same = parts[index] === last[index];
    if (!same) key = (last = parts).join("/");
    return key;
  };
}
