import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import { WORLD_LAYERS } from "../../engine/cameras.js";
import { meshRecordOf } from "../../engine/meshes/changes/meshRecord.js";
import { castRay } from "../../render/castRay.js";
import { isOpenWater } from "../../weather/shelter/openWater.js";
import { shelters } from "../../weather/shelter/shelterCasters.js";
import { holdsWater, motionOf } from "./groundMeshes.js";

/** In metres: the side of a square whose meshes are listed together, and how far over a point its ray begins. */
const SQUARE = 8;
const LIFT = 0.1;
const FRAMES_KEPT = 20;
/** Stairs and rocks count for a point that is within the first of them, if they are the second above the ground. */
const PROP_REACH = { point: 0.35, ground: 0.1 };

export interface IGroundHit {
  readonly mesh: AbstractMesh | null;
  /** In scene units. */
  readonly height: number;
}

/** Finds what lies under points. Wheels ask many times a frame, so the meshes about each place are listed once. */
export class GroundProbe {
  private readonly squares = new Map<string, AbstractMesh[]>();
  private listed = { frame: -Infinity, meshes: 0 };

  public constructor(private readonly scene: Scene) {}

  public under(point: Vector3): IGroundHit {
    const meter = unitsPerMeter(this.scene);
    const near = this.meshesNear(point).filter(
      (mesh) => shelters(mesh, null, point, WORLD_LAYERS) && !isOpenWater(mesh),
    );
    const ground = this.on(near.filter(holdsWater), point);
    // What has moved may be the vehicle that asks.
    const prop = this.on(
      near.filter((mesh) => !mesh.skeleton && !holdsWater(mesh) && !motionOf(mesh).hasMoved),
      point,
    );
    const standsOnProp =
      point.y - prop.height < PROP_REACH.point * meter && prop.height - ground.height > PROP_REACH.ground * meter;
    return standsOnProp ? prop : ground;
  }

  public on(meshes: readonly AbstractMesh[], point: Vector3): IGroundHit {
    const from = point.add(new Vector3(0, LIFT * unitsPerMeter(this.scene), 0));
    const { mesh, distance } = castRay(meshes, from, Vector3.DownReadOnly, () => true);
    return { mesh, height: from.y - distance };
  }

  private meshesNear({ x, z }: Vector3): AbstractMesh[] {
    const { scene, squares } = this;
    const [frame, meshes] = [scene.getFrameId(), scene.meshes.length];
    if (frame - this.listed.frame >= FRAMES_KEPT || meshes !== this.listed.meshes) {
      squares.clear();
      this.listed = { frame, meshes };
      meshRecordOf(scene).update();
    }
    const side = SQUARE * unitsPerMeter(scene);
    const [column, row] = [Math.floor(x / side), Math.floor(z / side)];
    const isOver = (mesh: AbstractMesh): boolean => {
      const { minimumWorld: low, maximumWorld: high } = mesh.getBoundingInfo().boundingBox;
      return low.x <= x && high.x >= x && low.z <= z && high.z >= z;
    };
    const key = `${column} ${row}`;
    // With a square's margin, for decks that move meanwhile.
    const square = [column - 1, row - 1, column + 2, row + 2].map((edge) => edge * side);
    if (!squares.has(key)) squares.set(key, meshRecordOf(scene).boxes.over(square));
    return squares.get(key)!.filter((mesh) => !mesh.isDisposed() && isOver(mesh));
  }
}
