import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { perScene } from "../../core/perScene.js";
import { unitsPerMeter } from "../../core/units.js";
import { viewpointOf } from "../../engine/cameras.js";
import { isLit, isUnlit, materialKindOf, type ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { perMeshRecord } from "../../engine/meshes/changes/meshRecord.js";
import { selectMeshes } from "../../engine/meshes/changes/meshTable.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { overridesOf } from "../../engine/overrides.js";
import { wrapMethod } from "../../engine/wrapMethod.js";
import { isEffectMesh } from "../effectMesh.js";
import { skyMarkOf } from "./skyMarks.js";
import { isVault } from "./vault.js";

const SKY_NAME = /sky[\s_-]?(box|dome|sphere)|^sky$/i;
/** Enough for a mesh that also has the shape of a sky. */
const SKY_LIKE_NAME = /sky[\s_-]?$/i;
const CLOUD_NAME = /cloud/i;
/** Half the least side, in metres: of any sky, of a shell that is unlit or lit, and of one too large to be a hall. */
const MIN_HALF_SIZE = { any: 5, unlit: 15, lit: 40, beyondDoubt: 100 };
/** Half the width of a dome that is wider than it is tall, in metres. A lit one as large as a stadium is a roof. */
const MIN_DOME_RADIUS = { unlit: 100, lit: 200 };
/** No hall that clouds may hide by mistake has half this height, and no roof of glass or baked light is this far overhead. */
const LARGEST_HALL = 50;

/** A `"sky"` lies behind clouds and bolts. A `"shell"` may be scenery: it keeps no rain off, but is never hidden. */
type SkyKind = "sky" | "shell" | null;

/** The mesh that is being judged, in metres. */
const size = { least: 0, most: 0, radius: 0, top: 0, bottom: 0, distance: 0, isAround: false };

function measure(mesh: AbstractMesh, viewpoint: Vector3): void {
  const { extendSize, extendSizeWorld: half, centerWorld, directions } = mesh.getBoundingInfo().boundingBox;
  const meter = unitsPerMeter(mesh.getScene());
  // In its own axes: the world's box around tilted ground is a cube too.
  const x = extendSize.x * directions[0].length();
  const y = extendSize.y * directions[1].length();
  const z = extendSize.z * directions[2].length();
  size.least = Math.min(x, y, z) / meter;
  size.most = Math.max(x, y, z) / meter;
  size.radius = Math.min(half.x, half.z) / meter;
  size.top = (centerWorld.y + half.y - viewpoint.y) / meter;
  size.bottom = (centerWorld.y - half.y - viewpoint.y) / meter;
  size.distance = Vector3.Distance(viewpoint, centerWorld) / meter;
  size.isAround =
    size.top > 0 && Math.abs(viewpoint.x - centerWorld.x) < half.x && Math.abs(viewpoint.z - centerWorld.z) < half.z;
}

/** Whether it shows no light of the scene's, as Babylon's usual sky box with its black diffuse colour does not. */
function isSelfLit(material: ISurfaceMaterial | null): boolean {
  const color = material?.diffuseColor ?? material?.albedoColor;
  return material !== null && (!isLit(material) || color?.equalsFloats(0, 0, 0) === true);
}

/** A sun or a moon, or else a skyline or a cockpit, which clouds must not hide. */
function kindAtInfinity(mesh: AbstractMesh): SkyKind {
  const { center, extendSize } = mesh.getBoundingInfo().boundingBox;
  const offset = mesh.position.length() + center.length() * mesh.scaling.x;
  const isFar =
    offset > 2 * extendSize.length() * mesh.scaling.x && offset > LARGEST_HALL * unitsPerMeter(mesh.getScene());
  return isFar || isVault(mesh) || SKY_NAME.test(mesh.name) ? "sky" : "shell";
}

/** For a mesh that says that it is a sky. A car may mirror the sky's texture, and a building may have its name. */
function claimedKindOf(mesh: AbstractMesh, material: ISurfaceMaterial | null): SkyKind {
  const isLarge = size.least >= MIN_HALF_SIZE.any;
  if (isLarge && materialKindOf(material) === "sky") return "sky";
  const isNamed = isLarge && SKY_NAME.test(mesh.name);
  if (!isNamed && material?.reflectionTexture?.coordinatesMode !== Constants.TEXTURE_SKYBOX_MODE) return null;
  const selfLit = isSelfLit(material);
  if (!size.isAround || size.bottom > size.least) return isLarge && selfLit && isVault(mesh) ? "shell" : null;
  if (isNamed) return selfLit || isVault(mesh) ? "sky" : null;
  return (selfLit || size.least >= MIN_HALF_SIZE.lit) && isVault(mesh) ? "sky" : null;
}

function looksLikeCloud(mesh: AbstractMesh, material: ISurfaceMaterial | null): boolean {
  return Boolean(
    material?.needAlphaBlendingForMesh(mesh) || material?.needAlphaTestingForMesh(mesh) || isSelfLit(material),
  );
}

/** A wide layer, high overhead, that is see-through, unlit, or named a cloud or a sky box, whose lid it may be. */
function isCloudSheet(mesh: AbstractMesh, material: ISurfaceMaterial | null): boolean {
  if (size.bottom < LARGEST_HALL) return false;
  if (CLOUD_NAME.test(mesh.name) || SKY_NAME.test(mesh.name)) return true;
  return size.radius >= MIN_HALF_SIZE.beyondDoubt && looksLikeCloud(mesh, material);
}

function hasSizeOfSky(material: ISurfaceMaterial | null): boolean {
  const { least, top, bottom } = size;
  if (size.isAround && top >= LARGEST_HALL && size.radius >= MIN_DOME_RADIUS[isSelfLit(material) ? "unlit" : "lit"])
    return least >= MIN_HALF_SIZE.unlit;
  const unlit = isUnlit(material);
  if (size.most > (unlit ? 1.5 : 1.15) * least || least < MIN_HALF_SIZE[unlit ? "unlit" : "lit"]) return false;
  // A hall stands on the ground, so the eye is near its floor. A sky has the ground about half-way up.
  return size.distance <= least && (least >= MIN_HALF_SIZE.beyondDoubt || Math.abs(top + bottom) / 2 < 0.4 * least);
}

function outerMaterialOf({ material }: AbstractMesh): ISurfaceMaterial | null {
  return (material as MultiMaterial | null)?.subMaterials?.[0] ?? material;
}

function skyKindOf(mesh: AbstractMesh, viewpoint: Vector3): SkyKind {
  const mark = skyMarkOf(mesh);
  if (mark !== null) return mark ? "sky" : null;
  if (mesh.infiniteDistance) return kindAtInfinity(mesh);
  if (mesh.hasThinInstances) return null;
  const material = outerMaterialOf(mesh);
  measure(mesh, viewpoint);
  const claimed = claimedKindOf(mesh, material);
  if (claimed) return claimed;
  if (isCloudSheet(mesh, material)) return "shell";
  if (!hasSizeOfSky(material) || !isVault(mesh)) return null;
  if (SKY_LIKE_NAME.test(mesh.name) || materialKindOf(material) === "background") return "sky";
  return isSelfLit(material) && size.top - size.bottom >= 2 * LARGEST_HALL ? "sky" : "shell";
}

/** Whether the mesh is marked as sky or looks like one from `viewpoint`, and so is no part of the level. */
export function isSkyBox(mesh: AbstractMesh, viewpoint: Vector3): boolean {
  return skyKindOf(mesh, viewpoint) !== null;
}

/** False for a mesh that is no sky from any viewpoint, as nearly all are not. */
function mayBeSky(mesh: AbstractMesh): boolean {
  const mark = skyMarkOf(mesh);
  if (mark !== null || mesh.infiniteDistance) return mark ?? true;
  if (!mesh.subMeshes?.length || mesh.hasThinInstances) return false;
  const material = outerMaterialOf(mesh);
  if (material?.reflectionTexture?.coordinatesMode === Constants.TEXTURE_SKYBOX_MODE) return true;
  if (CLOUD_NAME.test(mesh.name) || SKY_NAME.test(mesh.name)) return true;
  measure(mesh, Vector3.ZeroReadOnly);
  if (size.radius >= MIN_HALF_SIZE.beyondDoubt && looksLikeCloud(mesh, material)) return true;
  if (size.least < MIN_HALF_SIZE.any) return false;
  if (materialKindOf(material) === "sky") return true;
  const isLarge =
    size.least >= MIN_HALF_SIZE[isUnlit(material) || size.radius >= MIN_DOME_RADIUS.unlit ? "unlit" : "lit"];
  return isLarge && isVault(mesh);
}

const candidatesOf = /* @__PURE__ */ perMeshRecord((scene) =>
  selectMeshes(scene, (mesh) => !isEffectMesh(mesh) && mayBeSky(mesh)),
);

/** The few meshes that may be sky. Whether they are depends on the viewpoint, and so has to be asked in each frame. */
export function skyCandidatesOf(scene: Scene): ReadonlyMap<AbstractMesh, true> {
  return candidatesOf(scene).update().rows;
}

/** The sky boxes that clouds and bolts belong in front of. */
export function backdropsOf(scene: Scene, viewpoint: Vector3): AbstractMesh[] {
  return [...skyCandidatesOf(scene).keys()].filter(
    (mesh) => mesh.material && skyKindOf(mesh, viewpoint) === "sky" && mesh.isEnabled(),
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
  for (const mesh of meshes) overrides.onRestore(drawWithoutDepth(sourceOf(mesh)));
  return meshes;
}

/**
 * Only for its own draws, since the level may share its material, as with one palette for all. The material's
 * `disableDepthWrite` would also take it out of the prepass.
 */
function drawWithoutDepth(sky: Mesh): () => void {
  const overrides = overridesOf(sky.getScene());
  const { depthCullingState } = sky.getEngine();
  return wrapMethod(
    sky,
    "render",
    (render) => (subMesh, blends, replacement) =>
      overrides.during(() => {
        const material = subMesh.getMaterial();
        if (material) overrides.set(material, "forceDepthWrite", false);
        overrides.set(depthCullingState, "depthMask", false);
        return render(subMesh, blends, replacement);
      }),
  );
}
