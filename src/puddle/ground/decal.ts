import { Matrix, Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { hullOf, MAP_SPAN, sampleDepthMap, type IDepthMap } from "../shape/depthMap.js";
import { cutDecal, levelSheet } from "./decalGeometry.js";
import { Surface } from "./surface.js";

let placements = 0;

/** Where a puddle lies: its decal, and the space of that decal, which follows the host. */
export class Decal {
  public readonly toWorld = Matrix.Identity();
  public readonly fromWorld = Matrix.Identity();
  /** The water's surface at the puddle's centre, in the world: now, and when it was laid. */
  public readonly origin = new Vector3();
  public readonly restOrigin = new Vector3();
  /** The width and length of the depth map in scene units. */
  public readonly span = new Vector2(1, 1);
  /** Null while there is no decal. */
  public depthMap: IDepthMap | null = null;
  /** Those that it was cut from. */
  public meshes: readonly AbstractMesh[] = [];
  /** The world height of the surface at the point that `mapDepthAt` was last asked about. */
  public surfaceHeight = NaN;

  /** Counts the times that it was laid. */
  public version = 0;
  /** New whenever it is laid or moves, and unlike that of any other decal. */
  public placement = 0;

  private surface = new Surface([]);
  private readonly toHost = Matrix.Identity();
  private readonly local = new Vector3();
  private hostFlag = NaN;

  public constructor(
    private readonly mesh: Mesh,
    private readonly host: TransformNode | null,
  ) {}

  /**
   * Cuts the decal, as if the host still had the world matrix `pose`. False if it misses the host, or if the host's surface is
   * more than `maxGap` above or below.
   */
  public lay(
    depthMap: IDepthMap,
    position: Vector3,
    size: Vector2,
    angle: number,
    maxGap: number,
    pose: Matrix | null,
  ): boolean {
    const { host, mesh, span } = this;
    const world = host?.computeWorldMatrix(true) ?? Matrix.Identity();
    span.copyFrom(size).scaleInPlace(MAP_SPAN);
    const hull = hullOf(depthMap, span.x, span.y);
    const reach = Math.max(span.x, span.y) / 2;
    const frame = Matrix.RotationY(angle).setTranslation(position);
    const fromWorld = pose ? Matrix.Invert(world).multiply(pose).multiply(Matrix.Invert(frame)) : Matrix.Invert(frame);
    const { surface, height, uvs, meshes } = host ? cutDecal(host, fromWorld, hull, reach) : levelSheet(hull, reach);
    const hit = Math.abs(height) <= maxGap && surface.positions.length > 0;
    this.depthMap = hit ? depthMap : null;
    if (!hit) return false;
    this.surface = surface;
    this.meshes = meshes;
    this.version++;
    this.restOrigin.set(position.x, position.y + height, position.z);
    frame.setTranslation(this.restOrigin);
    this.toHost.copyFrom(frame.multiply(Matrix.Invert(pose ?? world)));
    mesh.setVerticesData("position", new Float32Array(surface.positions));
    mesh.setVerticesData("uv", new Float32Array(uvs));
    mesh.setIndices(Array.from({ length: surface.positions.length / 3 }, (_, index) => index));
    this.hostFlag = NaN;
    this.follow();
    return true;
  }

  /** Moves with the host. */
  public follow(): void {
    const hostWorld = this.host ? worldMatrixNow(this.host) : Matrix.IdentityReadOnly;
    if (hostWorld.updateFlag === this.hostFlag) return;
    this.hostFlag = hostWorld.updateFlag;
    this.placement = ++placements;
    this.toHost.multiplyToRef(hostWorld, this.toWorld);
    this.toWorld.invertToRef(this.fromWorld);
    this.toWorld.getTranslationToRef(this.origin);
    this.mesh.freezeWorldMatrix(this.toWorld);
  }

  /** The depth map over or under a world point: -1 off the decal. */
  public mapDepthAt(point: Vector3): number {
    if (!this.depthMap) return -1;
    const local = Vector3.TransformCoordinatesToRef(point, this.fromWorld, this.local);
    const depth = sampleDepthMap(this.depthMap, local.x / this.span.x + 0.5, local.z / this.span.y + 0.5);
    if (depth <= 0) return depth;
    local.y = this.surface.heightAt(local.x, local.z, local.y);
    this.surfaceHeight = Vector3.TransformCoordinatesToRef(local, this.toWorld, local).y;
    return Number.isNaN(this.surfaceHeight) ? -1 : depth;
  }
}
