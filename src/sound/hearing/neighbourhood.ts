import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { unitsPerMeter } from "../../core/units.js";
import { mainCameraOf, WORLD_LAYERS } from "../../engine/cameras.js";
import { worldMatrixNow } from "../../engine/meshes/meshState.js";
import { fallDirectionToRef } from "../../weather/dropPhysics.js";
import { exposureAt } from "../../weather/shelter/exposure.js";
import { shelters } from "../../weather/shelter/shelterCasters.js";
import { weatherOf } from "../../weather/weather.js";

/** Nothing further from the listener than this is looked at. */
export const REACH_METERS = 12;

/** The meshes that shelter anything within reach of a point. In a large level they are few, which makes rays cheap. */
export class Neighbourhood {
  public readonly meshes = new Set<AbstractMesh>();
  /** A unit vector against the rain. */
  public readonly skyward = Vector3.Up();

  public constructor(
    private readonly scene: Scene,
    centre: Vector3,
  ) {
    const rain = weatherOf(scene).rain;
    const { x, y, z } = rain ? fallDirectionToRef(rain, this.skyward).negateInPlace() : this.skyward;
    const reach = REACH_METERS * unitsPerMeter(scene);
    const layers = mainCameraOf(scene)?.layerMask ?? WORLD_LAYERS;
    for (const mesh of scene.meshes) {
      worldMatrixNow(mesh);
      const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
      const rise = (centerWorld.y - centre.y) / y;
      const [east, north] = [centerWorld.x - centre.x - rise * x, centerWorld.z - centre.z - rise * z];
      const isNear = east * east + north * north <= (reach + radiusWorld / y) ** 2;
      // Bounds need not follow bones or thin instances.
      if (!isNear && !mesh.skeleton && !mesh.hasThinInstances) continue;
      if (shelters(mesh, rain?.shelterExclude ?? null, centre, layers)) this.meshes.add(mesh);
    }
  }

  public isRainedOn(point: Vector3): boolean {
    return exposureAt(this.scene, point, null, { meshes: this.meshes }) > 0;
  }
}
