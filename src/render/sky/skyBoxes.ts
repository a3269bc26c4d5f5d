import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { unitsPerMeter } from "../../core/units.js";
import { viewpointOf } from "../../engine/cameras.js";
import { isLit, isUnlit, materialKindOf, type ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { overridesOf } from "../../engine/overrides.js";
import { isEffectMesh } from "../effectMesh.js";

const SKY_NAME = /sky[\s_-]?(box|dome|sphere)|^sky$/i;
/** Enough for a mesh that also has the shape of a sky. */
const SKY_LIKE_NAME = /sky[\s_-]?$/i;
const MAX_SKY_VERTICES = 20_000;
/** Half the least side, in metres: of any sky, of a shell that is unlit or lit, and of one too large to be a hall. */
const MIN_HALF_SIZE = { any: 5, unlit: 15, lit: 40, beyondDoubt: 100 };
/** Half the height of the smallest unlit shell that clouds may hide without its saying that it is a sky, in metres. */
const LARGEST_HALL = 50;

/** A `"sky"` lies behind clouds and bolts. A `"shell"` may be a hall: it keeps no rain off, but is never hidden. */
function skyKindOf(mesh: AbstractMesh, viewpoint: Vector3): "sky" | "shell" | null {
  const material: ISurfaceMaterial | null = mesh.material;
  if (mesh.infiniteDistance || material?.reflectionTexture?.coordinatesMode === Constants.TEXTURE_SKYBOX_MODE)
    return "sky";
  // In its own axes: the world's box around tilted ground is a cube too.
  const { extendSize, extendSizeWorld, centerWorld, directions } = mesh.getBoundingInfo().boundingBox;
  const x = extendSize.x * directions[0].length();
  const y = extendSize.y * directions[1].length();
  const z = extendSize.z * directions[2].length();
  const meter = unitsPerMeter(mesh.getScene());
  const least = Math.min(x, y, z);
  if (least < MIN_HALF_SIZE.any * meter || mesh.hasThinInstances) return null;
  if (SKY_NAME.test(mesh.name) || materialKindOf(material) === "sky") return "sky";
  const unlit = isUnlit(material);
  if (Math.max(x, y, z) > (unlit ? 1.5 : 1.15) * least || least < MIN_HALF_SIZE[unlit ? "unlit" : "lit"] * meter)
    return null;
  if (mesh.getTotalVertices() > MAX_SKY_VERTICES || Vector3.Distance(viewpoint, centerWorld) > least) return null;
  // A hall stands on the ground, so the eye is near its floor. A sky has the ground about half-way up.
  if (least < MIN_HALF_SIZE.beyondDoubt * meter && Math.abs(viewpoint.y - centerWorld.y) >= 0.4 * least) return null;
  if (SKY_LIKE_NAME.test(mesh.name) || materialKindOf(material) === "background") return "sky";
  return material && !isLit(material) && extendSizeWorld.y >= LARGEST_HALL * meter ? "sky" : "shell";
}

/** Whether the mesh says that it is a sky, or is a big, even shell around `viewpoint`. */
export function isSkyBox(mesh: AbstractMesh, viewpoint: Vector3): boolean {
  return skyKindOf(mesh, viewpoint) !== null;
}

/** The sky boxes that clouds and bolts belong in front of. */
export function backdropsOf(scene: Scene, viewpoint: Vector3): AbstractMesh[] {
  return scene.meshes.filter(
    (mesh) => mesh.material && !isEffectMesh(mesh) && skyKindOf(mesh, viewpoint) === "sky" && mesh.isEnabled(),
  );
}

const frameBackdropsOf = /* @__PURE__ */ perScene(() => ({ meshes: null as AbstractMesh[] | null }));

/** For this frame, lets what is drawn on the far plane show in front of the visible sky boxes. Returns them. */
export function sendBackdropsBack(scene: Scene): readonly AbstractMesh[] {
  const known = frameBackdropsOf(scene);
  if (known.meshes) return known.meshes;
  const overrides = overridesOf(scene);
  const meshes = backdropsOf(scene, viewpointOf(scene)).filter((mesh) => mesh.isVisible);
  overrides.set(known, "meshes", meshes);
  for (const mesh of meshes) overrides.set(mesh.material!, "disableDepthWrite", true);
  return meshes;
}
