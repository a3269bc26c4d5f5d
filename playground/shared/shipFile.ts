import shipDataUrl from "../../assets/ship.glb";

/** The bytes of the ship's .glb. The Playground file carries them gzipped, and says so in their media type. */
export async function readShipAsync(): Promise<Uint8Array> {
  const [type, base64] = shipDataUrl.split(",");
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  if (!type.includes("gzip")) return bytes;
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}
