import { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import { mainCameraOf, WORLD_LAYERS } from "../../engine/cameras.js";
import { thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { isReplaced } from "../../engine/meshes/proxies.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { posedTreeOf } from "../../render/meshTrees.js";
import { vertexDataOf } from "../../render/restingPositions.js";
import { castRayInScene, meshesNearLine } from "../../render/sceneRays.js";
import type { TriangleTree } from "../../render/triangleTree.js";
import { fallDirectionToRef } from "../dropPhysics.js";
import { weatherOf, type IRainSource } from "../weather.js";
import { cutoutOf, isCutOut } from "./cutouts.js";
import { isInDryVolume } from "./dryVolumes.js";
import { RayBundle } from "./rayBundle.js";
import { shelters, stopsRain } from "./shelterCasters.js";
import { isReshaped } from "./shelterChanges.js";
import { slopeOf } from "./shelterGrid.js";

/** A point on a surface is not sheltered by that surface. */
const CLEARANCE_METERS = 0.01;
/** A disc that lies on a slope is partly in the ground, which is no cover up to this height. */
const BANK_METERS = 0.5;

const meshToRay = /* @__PURE__ */ new Matrix();
const copyToRay = /* @__PURE__ */ new Matrix();
const a = /* @__PURE__ */ new Vector3();
const b = /* @__PURE__ */ new Vector3();
const c = /* @__PURE__ */ new Vector3();

/** Narrows down what may keep the rain off. */
interface IExposureScope {
  /** Default: all of the scene's. */
  readonly meshes?: Iterable<AbstractMesh>;
  /** Asked only of dry volumes, and of meshes that do shelter. */
  readonly ignores?: (mesh: AbstractMesh) => boolean;
  /** Of a level disc about the point, in metres. Default 0. */
  readonly radius?: number;
  /** As if there were no wind. */
  readonly upright?: boolean;
}

/**
 * The share of a disc about `point` that rain reaches, past meshes and dry volumes. Without `own`, the scene's rain counts.
 */
export function exposureAt(scene: Scene, point: Vector3, own: IRainSource | null, scope: IExposureScope = {}): number {
  const { meshes, ignores, radius = 0 } = scope;
  const rain = own ?? weatherOf(scene).rain;
  const meter = unitsPerMeter(scene);
  const fall = rain && !scope.upright ? fallDirectionToRef(rain, a) : a.set(0, -1, 0);
  const slopeX = slopeOf(fall.x, fall.y);
  const slopeZ = slopeOf(fall.z, fall.y);
  const rays = new RayBundle(point, radius * meter, slopeX, slopeZ, radius > 0 ? BANK_METERS * meter : 0);
  const volumes = rain?.dryVolumes?.filter((volume) => !ignores?.(volume)) ?? [];
  if (volumes.length > 0) rays.closeWhere((start) => isInDryVolume(volumes, start));
  const start = point.add(a.set(0, CLEARANCE_METERS * meter, 0));
  const layers = mainCameraOf(scene)?.layerMask ?? WORLD_LAYERS;
  const covers = (mesh: AbstractMesh): boolean =>
    shelters(mesh, rain?.shelterExclude ?? null, point, layers) && !isReplaced(mesh) && !ignores?.(mesh);
  const reach = (radius + BANK_METERS) * meter * (1 + Math.hypot(slopeX, slopeZ));
  for (const mesh of rain?.shelter === false ? [] : (meshes ?? meshesNearLine(scene, point, slopeX, slopeZ, reach))) {
    if (rays.isClosed) return 0;
    if (covers(mesh)) castAtMesh(rays, mesh, point, CLEARANCE_METERS * meter);
  }
  // What also covers the centre is a low roof, and no rising ground.
  return rays.openShare(() =>
    exposureAt(scene, point, own, { ...scope, radius: 0 }) === 0
      ? Infinity
      : castRayInScene(scene, start, Vector3.DownReadOnly, covers).distance,
  );
}

function castAtMesh(rays: RayBundle, mesh: AbstractMesh, point: Vector3, clearance: number): void {
  const source = sourceOf(mesh);
  meshToRay.copyFrom(mesh.getWorldMatrix()).addTranslationFromFloats(-point.x, -point.y, -point.z);
  meshToRay.multiplyToRef(rays.fromOffsets, meshToRay).addTranslationFromFloats(0, 0, -clearance);
  const copies = thinInstanceMatricesOf(mesh);
  source.skeleton?.prepare(true);
  let tree: TriangleTree | undefined;
  for (let copy = 0; copy < (copies ? source.thinInstanceCount : 1) && !rays.isClosed; copy++) {
    const toRay = copies
      ? Matrix.FromArrayToRef(copies, copy * 16, copyToRay).multiplyToRef(meshToRay, copyToRay)
      : meshToRay;
    if (missesBounds(source, toRay, rays.reach)) continue;
    tree ??= posedTreeOf(source);
    if (tree) rays.cast(tree, toRay, isSolidAt.bind(null, source, tree));
  }
}

function missesBounds(mesh: Mesh, toRay: Matrix, margin: number): boolean {
  const { m } = toRay;
  const { center, extendSize: half } = mesh.getRawBoundingInfo().boundingBox;
  const alongAxis = (axis: number): number =>
    half.x * Math.abs(m[axis]) + half.y * Math.abs(m[4 + axis]) + half.z * Math.abs(m[8 + axis]);
  const reach = b.set(alongAxis(0), alongAxis(1), alongAxis(2));
  const isNear = (local: Vector3): boolean => {
    const { x, y, z } = Vector3.TransformCoordinatesToRef(local, toRay, a);
    return Math.abs(x) <= reach.x + margin && Math.abs(y) <= reach.y + margin && z >= -reach.z;
  };
  if (!mesh.skeleton) return !isReshaped(mesh) && !isNear(center);
  reach.setAll(2 * reach.length());
  return !isNear(center) && !mesh.skeleton.bones.some((bone) => isNear(bone.getFinalMatrix().getTranslationToRef(c)));
}

/** Whether a triangle stops rain at the point that has these shares of its first two corners. */
function isSolidAt(mesh: Mesh, { indices }: TriangleTree, corner: number, ofA: number, ofB: number): boolean {
  return mesh.subMeshes.some((subMesh) => {
    const along = corner - (indices ? subMesh.indexStart : subMesh.verticesStart);
    if (along < 0 || along + 2 >= (indices ? subMesh.indexCount : subMesh.verticesCount)) return false;
    const material = subMesh.getMaterial();
    const fillMode = material?.fillMode ?? Material.TriangleFillMode;
    const isDrawn =
      fillMode === Material.TriangleStripDrawMode || (fillMode === Material.TriangleFillMode && along % 3 === 0);
    if (!isDrawn || !stopsRain(subMesh)) return false;
    const cutout = cutoutOf(material, mesh);
    const uvs = cutout && vertexDataOf(mesh, cutout.uvKind);
    if (!uvs) return true;
    const [first, second, third] = [corner, corner + 1, corner + 2].map((at) => 2 * (indices ? indices[at] : at));
    const [u, v] = [0, 1].map(
      (axis) => ofA * uvs[first + axis] + ofB * uvs[second + axis] + (1 - ofA - ofB) * uvs[third + axis],
    );
    return !isCutOut(cutout, mesh.getScene(), u, v);
  });
}
