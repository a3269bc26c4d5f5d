import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { ramp } from "../../core/math.js";
import { unitsPerMeter } from "../../core/units.js";
import type { ISurfaceMaterial } from "../../engine/materials/materialKinds.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { originalOf } from "../../engine/meshes/proxies.js";
import { sourceOf } from "../../engine/meshes/sourceMesh.js";
import { triangleTreeOf } from "../../render/meshTrees.js";

/** Ground is no higher than this share of its width, unless it is as wide as a terrain, in metres. */
const FLATNESS = 0.4;
const TERRAIN_WIDTH = 24;
const MAX_WALL_SHARE = 0.3;
const WALL_UP = 0.15;
const SAMPLED_TRIANGLES = 400;
/** Anything narrower that moves is a vehicle and no deck. In metres. */
const DECK_WIDTH = 3;
/** A mesh is at rest again this many frames after it has moved. */
const REST_FRAMES = 120;
const PLANT_NAME = /grass|lawn|foliage|lea(?:f|ves)|bush|hedge/i;

/** How a mesh that has been seen before has moved. */
export class Motion {
  /** Takes the world to where it lay about the mesh when that was first seen. */
  public readonly toRest = Matrix.Identity();

  private readonly rest: Matrix;
  private readonly last: Matrix;
  private movedFrame = -Infinity;

  public constructor(private readonly mesh: AbstractMesh) {
    this.rest = worldMatrixNow(mesh).clone();
    this.last = this.rest.clone();
  }

  public get hasMoved(): boolean {
    return this.movedFrame > -Infinity;
  }

  public get isMoving(): boolean {
    return this.mesh.getScene().getFrameId() - this.movedFrame < REST_FRAMES;
  }

  public update(): this {
    const world = this.mesh.getWorldMatrix();
    if (world.equals(this.last)) return this;
    this.last.copyFrom(world);
    this.movedFrame = this.mesh.getScene().getFrameId();
    // Water keeps its size on something that is scaled.
    if (Math.abs(world.determinant() / this.rest.determinant() - 1) > 0.02) this.rest.copyFrom(world);
    world.invertToRef(this.toRest).multiplyToRef(this.rest, this.toRest);
    return this;
  }
}

const motions = /* @__PURE__ */ new WeakMap<AbstractMesh, Motion>();

export function motionOf(mesh: AbstractMesh): Motion {
  if (!motions.has(mesh)) motions.set(mesh, new Motion(mesh));
  return motions.get(mesh)!.update();
}

/** In scene units. Taken from its own box, since the world's box about a car that is turned is as wide as a deck. */
function narrowestWidthOf(mesh: AbstractMesh): number {
  const { extendSize, extendSizeWorld, directions } = mesh.getBoundingInfo().boundingBox;
  const [a, b, c] = directions;
  let half = Math.min(extendSizeWorld.x, extendSizeWorld.z);
  for (const { x, z } of directions) {
    const across =
      extendSize.x * Math.abs(a.x * z - a.z * x) +
      extendSize.y * Math.abs(b.x * z - b.z * x) +
      extendSize.z * Math.abs(c.x * z - c.z * x);
    if (x !== 0 || z !== 0) half = Math.min(half, across / Math.hypot(x, z));
  }
  return 2 * half;
}

const wallShares = /* @__PURE__ */ new WeakMap<AbstractMesh, number>();

/** The share of its area that is upright, from a sample of its triangles. */
function wallShareOf(mesh: AbstractMesh): number {
  if (wallShares.has(mesh)) return wallShares.get(mesh)!;
  const positions = triangleTreeOf(sourceOf(mesh))?.positions ?? [];
  const indices = sourceOf(mesh).getIndices();
  const triangles = (indices?.length || positions.length / 3) / 3;
  let [walls, all] = [0, 1e-30];
  for (let triangle = 0; triangle + 1 <= triangles; triangle += Math.ceil(triangles / SAMPLED_TRIANGLES) | 1) {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      Vector3.TransformNormal(
        Vector3.FromArray(positions, 3 * (indices?.[3 * triangle + corner] ?? 3 * triangle + corner)),
        mesh.getWorldMatrix(),
      ),
    );
    const normal = b.subtract(a).cross(c.subtract(a));
    all += normal.length();
    if (Math.abs(normal.y) < WALL_UP * normal.length()) walls += normal.length();
  }
  wallShares.set(mesh, walls / all);
  return walls / all;
}

/** Wide, and not made of walls, as a hall or a street of houses is. */
export function isTerrain(mesh: AbstractMesh): boolean {
  const { x, z } = mesh.getBoundingInfo().boundingBox.extendSizeWorld;
  return 2 * Math.max(x, z) >= TERRAIN_WIDTH * unitsPerMeter(mesh.getScene()) && wallShareOf(mesh) < MAX_WALL_SHARE;
}

/** By its shape: houses, vehicles and figures are not. */
export function isGroundLike(mesh: AbstractMesh): boolean {
  const height = 2 * mesh.getBoundingInfo().boundingBox.extendSizeWorld.y;
  return !mesh.skeleton && (height <= FLATNESS * narrowestWidthOf(mesh) || isTerrain(mesh));
}

/** Whether water may stand on it, as far as can be told without the ground around it. */
export function holdsWater(mesh: AbstractMesh): boolean {
  return (
    isGroundLike(mesh) &&
    (!motionOf(mesh).isMoving || narrowestWidthOf(mesh) >= DECK_WIDTH * unitsPerMeter(mesh.getScene()))
  );
}

const drawsGround = /* @__PURE__ */ new WeakMap<
  Mesh,
  { readonly instances: number; readonly frame: number; readonly holds: boolean }
>();

/** For a draw of `mesh`, which may hold many instances of any size. */
export function drawHoldsWater(mesh: Mesh): boolean {
  const instances = mesh.instances?.length ?? 0;
  if (instances === 0) return holdsWater(mesh);
  const frame = mesh.getScene().getFrameId();
  const known = drawsGround.get(mesh);
  if (known?.instances === instances && frame - known.frame < REST_FRAMES) return known.holds;
  const holds = mesh.instances.some(holdsWater) || holdsWater(mesh);
  drawsGround.set(mesh, { instances, frame, holds });
  return holds;
}

/** Figures have bones, cloth has sheen, and leaves are cut out of cards that are seen from both sides. */
export function isSoft(mesh: AbstractMesh, material: ISurfaceMaterial): boolean {
  const isLeaves = !material.backFaceCulling && material.needAlphaTestingForMesh(mesh);
  return (
    Boolean(originalOf(mesh).skeleton || material.sheen?.isEnabled || material.fuzzWeight || isLeaves) ||
    PLANT_NAME.test(material.name)
  );
}

/** A rough surface counts as grass where green leads the other channels by these shares. */
export const GRASS_GREEN = [0.1, 0.3];

/** As far as can be told without its textures. */
export function isGrass(mesh: AbstractMesh): boolean {
  const material: ISurfaceMaterial | null = mesh.material;
  const color = material?.albedoColor ?? material?.baseColor ?? material?.diffuseColor?.toLinearSpace();
  const green = color ? ramp(GRASS_GREEN, (color.g - Math.max(color.r, color.b)) / (color.g || 1e-3)) : 0;
  return green > 0.5 || (material !== null && isSoft(mesh, material));
}
