import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { unitsPerMeter } from "../core/units.js";
import { MARGIN_DEPTH } from "./bed.js";
import type { Puddle } from "./puddle.js";
import { bedTexels } from "./textures.js";

/** One puddle hands over to another within about this difference of depth. */
const HANDOVER = 0.03;
const point = /* @__PURE__ */ new Vector3();

/** Whether two puddles may have water in common. */
export function overlap(one: Puddle, other: Puddle): boolean {
  if (one === other || !one.shown || !other.shown) return false;
  const a = one.box;
  const b = other.box;
  return (
    Math.max(a.minimumWorld.x - b.maximumWorld.x, b.minimumWorld.x - a.maximumWorld.x) < 0 &&
    Math.max(a.minimumWorld.z - b.maximumWorld.z, b.minimumWorld.z - a.maximumWorld.z) < 0 &&
    Math.max(a.minimumWorld.y - b.maximumWorld.y, b.minimumWorld.y - a.maximumWorld.y) <
      0.03 * unitsPerMeter(one.mesh.getScene()) &&
    one.mesh.layerMask === other.mesh.layerMask
  );
}

function bakeShares(puddle: Puddle, puddles: readonly Puddle[]): void {
  const others = puddles.filter((other) => overlap(puddle, other));
  const { span, toWorld } = puddle.basin;
  const bed = puddle.basin.bed!;
  const texels = bedTexels(bed, (cell) => {
    if (bed.cells[cell] < 2 * MARGIN_DEPTH) return 1;
    const column = (cell % bed.side) + 0.5;
    const row = Math.floor(cell / bed.side) + 0.5;
    point.set((column / bed.side - 0.5) * span.x, 0, (row / bed.side - 0.5) * span.y);
    Vector3.TransformCoordinatesToRef(point, toWorld, point);
    let total = 1;
    for (let index = 0; index < others.length; index++) {
      const { basin, waterline } = others[index];
      total += Math.exp((basin.bedAt(point) - waterline - bed.cells[cell] + puddle.waterline) / HANDOVER);
    }
    return 1 / total;
  });
  (puddle.graph.shore.textures.bed as RawTexture).update(texels);
}

/**
 * Makes overlapping puddles one body of water: each draws where it is the deepest. The shares are kept in the bed's
 * texture, and worked out again only when the puddles move or their levels drift apart.
 */
export function shareOverlaps(puddle: Puddle, puddles: readonly Puddle[]): void {
  const { basin } = puddle;
  let key = 0;
  for (let index = 0; index < puddles.length; index++) {
    const other = puddles[index];
    if (!overlap(puddle, other)) continue;
    const { x, z } = Vector3.TransformCoordinatesToRef(other.basin.origin, basin.fromWorld, point);
    const apart = Math.round((500 * x) / basin.span.x + 0.3) + Math.SQRT2 * Math.round((500 * z) / basin.span.y + 0.3);
    const levels = Math.round(25 * (other.waterline - puddle.waterline));
    key += (apart + Math.PI * levels + Math.E * (basin.version + other.basin.version)) * Math.sqrt(other.mesh.uniqueId);
  }
  if (key !== puddle.overlapKey) bakeShares(puddle, puddles);
  puddle.overlapKey = key;
}
