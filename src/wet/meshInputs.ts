import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { wrap } from "../core/math.js";
import { mixAll } from "../engine/meshes/changes/signatures.js";
import { originalOf } from "../engine/meshes/proxies.js";
import type { View } from "../render/view.js";
import { RING_PERIOD } from "../weather/water/rings.js";
import { drawHoldsWater, isSoft, motionOf } from "./ground/groundMeshes.js";
import { WetGround } from "./water/poolChunk.js";
import { WetDraw } from "./wetUniforms.js";

/** What is known of a mesh that stands still is worked out again after between this many frames and twice as many. */
const FRAMES_KEPT = 128;

/** What the wet shader has to know of one mesh. */
class Placement {
  /** Its level X axis. */
  public cos = 1;
  public sin = 0;
  /** How far it has come along its own axes since it was first seen, in scene units. */
  public shiftX = 0;
  public shiftZ = 0;
  /** A signature of those four, which is quicker to read. */
  public axes = 0;
  /** Null for one that has never moved. */
  public toRest: Matrix | null = null;
  public isMoving = false;
  public holdsWater = false;
  public hasBones = false;

  private world: Matrix;
  private matrixFlag = -1;
  private keptUntil = -1;
  private first: readonly number[] | null = null;

  public constructor(private readonly mesh: AbstractMesh) {
    this.world = mesh.getWorldMatrix();
  }

  public update(frame: number): this {
    if (frame <= this.keptUntil && this.world.updateFlag === this.matrixFlag) return this;
    const { mesh } = this;
    const { m, updateFlag } = (this.world = mesh.getWorldMatrix());
    const length = Math.hypot(m[0], m[2]);
    this.cos = length > 0 ? m[0] / length : 1;
    this.sin = length > 0 ? -m[2] / length : 0;
    const along = [this.cos * m[12] - this.sin * m[14], this.sin * m[12] + this.cos * m[14]];
    this.first ??= along.map((units) => units || 0);
    this.shiftX = along[0] - this.first[0];
    this.shiftZ = along[1] - this.first[1];
    this.axes = mixAll(0, [this.cos, this.sin + 0, this.shiftX, this.shiftZ]);
    // One draw may hold many instances, and their source need not be where they are.
    const motion = mesh.hasInstances ? null : motionOf(mesh);
    this.toRest = motion?.hasMoved ? motion.toRest : null;
    this.isMoving = motion?.isMoving ?? false;
    this.holdsWater = drawHoldsWater(mesh as Mesh);
    this.hasBones = Boolean(originalOf(mesh).skeleton);
    this.matrixFlag = updateFlag;
    const isSettled = !this.isMoving && !mesh.hasInstances && !mesh.hasThinInstances;
    this.keptUntil = isSettled ? frame + FRAMES_KEPT + (mesh.uniqueId % FRAMES_KEPT) : frame;
    return this;
  }
}

const placements = /* @__PURE__ */ new WeakMap<AbstractMesh, Placement>();

/** The two uniforms that differ from draw to draw. Most of a level's meshes have the same, which are then sent only once. */
export class MeshInputs {
  public readonly draw = WetDraw.create();
  public readonly ground = WetGround.create();

  private view!: View;
  private frame = 0;
  private hasMap = false;
  /** What the uniforms now hold. */
  private last: Placement | null = null;
  private soft = false;

  /** Before the draws of a view. */
  public prepare(view: View, hasMap: boolean): void {
    Object.assign(this, { view, hasMap, frame: view.camera.getScene().getFrameId(), last: null });
  }

  public bind(effect: Effect, mesh: AbstractMesh, material: Material, repeats: boolean): void {
    const { last } = this;
    let own = placements.get(mesh);
    if (!own) placements.set(mesh, (own = new Placement(mesh)));
    own.update(this.frame);
    const soft = repeats && own.hasBones === last?.hasBones ? this.soft : isSoft(mesh, material);
    const isNewDraw = own.axes !== last?.axes || soft !== this.soft;
    const isNewGround = !last || own.toRest !== last.toRest || own.holdsWater !== last.holdsWater;
    this.last = own;
    this.soft = soft;
    if (isNewDraw) this.setDraw(own);
    if (isNewGround) this.setGround(own);
    if (isNewDraw || !repeats) effect.setMatrix("cbWetDraw", this.draw.value);
    if (isNewGround || !repeats) effect.setMatrix("cbWetGround", this.ground.value);
  }

  private setDraw({ cos, sin, shiftX, shiftZ }: Placement): void {
    const { origin, unitsPerMeter } = this.view;
    const x = (cos * origin.x - sin * origin.z - shiftX) / unitsPerMeter;
    const z = (sin * origin.x + cos * origin.z - shiftZ) / unitsPerMeter;
    this.draw.setField("alongX", cos, 0, -sin, x % RING_PERIOD);
    this.draw.setField("alongZ", sin, 0, cos, z % RING_PERIOD);
    this.draw.setField("soft", Number(this.soft));
  }

  private setGround({ toRest, isMoving, holdsWater }: Placement): void {
    const { ground } = this;
    const { origin, unitsPerMeter } = this.view;
    const { m } = toRest ?? Matrix.IdentityReadOnly;
    for (let axis = 0; axis <= 2; axis += 2) {
      const atEye = origin.x * m[axis] + origin.y * m[4 + axis] + origin.z * m[8 + axis] + m[12 + axis];
      ground.setField(
        axis ? "restZ" : "restX",
        m[axis],
        m[4 + axis],
        m[8 + axis],
        wrap(atEye / unitsPerMeter, RING_PERIOD),
      );
    }
    ground.setField("mapped", Number(this.hasMap && !isMoving));
    ground.setField("holdsWater", Number(holdsWater));
  }
}
