import { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { unitsPerMeter } from "../../core/units.js";
import { mainCameraOf, WORLD_LAYERS } from "../../engine/cameras.js";
import { thinInstanceMatricesOf } from "../../engine/meshes/meshState.js";
import { isReplaced } from "../../engine/meshes/proxies.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { restingPositionsOf } from "../../render/restingPositions.js";
import { fallDirectionToRef } from "../dropPhysics.js";
import { weatherOf, type IRainSource } from "../weather.js";
import { cutoutOf, isCutOut } from "./cutouts.js";
import { isInDryVolume } from "./dryVolumes.js";
import { shelters, stopsRain } from "./shelterCasters.js";
import { isReshaped } from "./shelterChanges.js";
import { slopeOf } from "./shelterGrid.js";

/** A point on a surface is not sheltered by that surface. */
const CLEARANCE_METERS = 0.01;
/** Closes the seams between triangles. */
const OVERLAP = 1e-6;

/** Takes the world to a space in which the way to the sky is the positive Z axis. */
const worldToRay = /* @__PURE__ */ new Matrix();
const meshToRay = /* @__PURE__ */ new Matrix();
const copyToRay = /* @__PURE__ */ new Matrix();
const a = /* @__PURE__ */ new Vector3();
const b = /* @__PURE__ */ new Vector3();
const c = /* @__PURE__ */ new Vector3();
let sides = /* @__PURE__ */ new Uint8Array(0);

/** Narrows down what may keep the rain off. */
interface IExposureScope {
  /** Default: all of the scene's. */
  readonly meshes?: Iterable<AbstractMesh>;
  /** Asked only of those that do shelter. */
  readonly ignores?: (mesh: AbstractMesh) => boolean;
}

/** 1 where rain reaches `point`, 0 where a mesh or a dry volume keeps it off. Without `own`, the scene's rain counts. */
export function exposureAt(
  scene: Scene,
  point: Vector3,
  own: IRainSource | null,
  { meshes = scene.meshes, ignores }: IExposureScope = {},
): number {
  const rain = own ?? weatherOf(scene).rain;
  if (rain?.dryVolumes && isInDryVolume(rain.dryVolumes, point)) return 0;
  if (rain?.shelter === false) return 1;
  const fall = rain ? fallDirectionToRef(rain, a) : a.set(0, -1, 0);
  const slopeX = slopeOf(fall.x, fall.y);
  const slopeZ = slopeOf(fall.z, fall.y);
  const clearance = CLEARANCE_METERS * unitsPerMeter(scene);
  Matrix.FromValuesToRef(1, 0, 0, 0, -slopeX, -slopeZ, 1, 0, 0, 1, 0, 0, 0, 0, -clearance, 1, worldToRay);
  const camera = mainCameraOf(scene);
  for (const mesh of meshes) {
    if (!shelters(mesh, rain?.shelterExclude ?? null, point, camera?.layerMask ?? WORLD_LAYERS)) continue;
    if (!isReplaced(mesh) && !ignores?.(mesh) && blocks(mesh, point)) return 0;
  }
  return 1;
}

function blocks(mesh: AbstractMesh, point: Vector3): boolean {
  const source = sourceOf(mesh);
  meshToRay.copyFrom(mesh.getWorldMatrix()).addTranslationFromFloats(-point.x, -point.y, -point.z);
  meshToRay.multiplyToRef(worldToRay, meshToRay);
  const copies = thinInstanceMatricesOf(mesh);
  const posed = Boolean(source.skeleton || source.morphTargetManager?.numInfluencers);
  source.skeleton?.prepare(true);
  let positions: FloatArray | null = null;
  for (let copy = 0; copy < (copies ? source.thinInstanceCount : 1); copy++) {
    const toRay = copies
      ? Matrix.FromArrayToRef(copies, copy * 16, copyToRay).multiplyToRef(meshToRay, copyToRay)
      : meshToRay;
    if (missesBounds(source, toRay)) continue;
    positions ??= posed ? source.getPositionData(true, true) : restingPositionsOf(source);
    if (positions && hitsTriangles(source, positions, toRay)) return true;
  }
  return false;
}

function missesBounds(mesh: Mesh, toRay: Matrix): boolean {
  const { m } = toRay;
  const { center, extendSize: half } = mesh.getRawBoundingInfo().boundingBox;
  const alongAxis = (axis: number): number =>
    half.x * Math.abs(m[axis]) + half.y * Math.abs(m[4 + axis]) + half.z * Math.abs(m[8 + axis]);
  const reach = b.set(alongAxis(0), alongAxis(1), alongAxis(2));
  const isNear = (local: Vector3): boolean => {
    const { x, y, z } = Vector3.TransformCoordinatesToRef(local, toRay, a);
    return Math.abs(x) <= reach.x && Math.abs(y) <= reach.y && z >= -reach.z;
  };
  if (!mesh.skeleton) return !isReshaped(mesh) && !isNear(center);
  reach.setAll(2 * reach.length());
  return !isNear(center) && !mesh.skeleton.bones.some((bone) => isNear(bone.getFinalMatrix().getTranslationToRef(c)));
}

/** Notes for each vertex on which sides of the ray it lies, so that most triangles are passed over at a glance. */
function markSides(positions: FloatArray, { m }: Matrix): void {
  if (sides.length * 3 < positions.length) sides = new Uint8Array(positions.length / 3);
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    const x = positions[at] * m[0] + positions[at + 1] * m[4] + positions[at + 2] * m[8] + m[12];
    const y = positions[at] * m[1] + positions[at + 1] * m[5] + positions[at + 2] * m[9] + m[13];
    sides[vertex] = (x > 0 ? 1 : x < 0 ? 2 : 0) | (y > 0 ? 4 : y < 0 ? 8 : 0);
  }
}

function placeVertex(positions: FloatArray, vertex: number, toRay: Matrix, result: Vector3): void {
  Vector3.TransformCoordinatesToRef(Vector3.FromArrayToRef(positions, vertex * 3, result), toRay, result);
}

function hitsTriangles(mesh: Mesh, positions: FloatArray, toRay: Matrix): boolean {
  const indices = mesh.isUnIndexed ? null : mesh.getIndices();
  markSides(positions, toRay);
  for (let part = 0; part < mesh.subMeshes.length; part++) {
    const subMesh = mesh.subMeshes[part];
    const material = subMesh.getMaterial();
    const fillMode = material?.fillMode ?? Material.TriangleFillMode;
    const strip = fillMode === Material.TriangleStripDrawMode;
    if (!stopsRain(subMesh) || (fillMode !== Material.TriangleFillMode && !strip)) continue;
    const cutout = cutoutOf(material, mesh);
    const start = indices ? subMesh.indexStart : subMesh.verticesStart;
    const end = start + (indices ? subMesh.indexCount : subMesh.verticesCount);
    for (let corner = start; corner + 2 < end; corner += strip ? 1 : 3) {
      const first = indices ? indices[corner] : corner;
      const second = indices ? indices[corner + 1] : corner + 1;
      const third = indices ? indices[corner + 2] : corner + 2;
      if (sides[first] & sides[second] & sides[third]) continue;
      placeVertex(positions, first, toRay, a);
      placeVertex(positions, second, toRay, b);
      placeVertex(positions, third, toRay, c);
      const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
      const ofA = (b.x * c.y - b.y * c.x) / area;
      const ofB = (c.x * a.y - c.y * a.x) / area;
      const ofC = 1 - ofA - ofB;
      if (!(Math.min(ofA, ofB, ofC) > -OVERLAP && ofA * a.z + ofB * b.z + ofC * c.z > 0)) continue;
      const uvs = cutout && mesh.getVerticesData(cutout.uvKind);
      if (!uvs) return true;
      const u = ofA * uvs[first * 2] + ofB * uvs[second * 2] + ofC * uvs[third * 2];
      const v = ofA * uvs[first * 2 + 1] + ofB * uvs[second * 2 + 1] + ofC * uvs[third * 2 + 1];
      if (!isCutOut(cutout, mesh.getScene(), u, v)) return true;
    }
  }
  return false;
}
