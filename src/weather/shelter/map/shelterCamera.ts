import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ShelterGrid } from "../shelterGrid.js";
import type { Footprint } from "./footprint.js";

/** Looks along the rain, at a square of a grid's cells. */
export class ShelterCamera extends Camera {
  private readonly view = Matrix.Identity();
  private readonly projection = Matrix.Identity();

  public constructor(scene: Scene) {
    super("cloudburstShelter", new Vector3(), scene, false);
    this.mode = Camera.ORTHOGRAPHIC_CAMERA;
  }

  public override get globalPosition(): Vector3 {
    return this.position;
  }

  public override getViewMatrix(): Matrix {
    return this.view;
  }

  public override getProjectionMatrix(): Matrix {
    return this.projection;
  }

  public aim({ size, cell, slopeX, slopeZ, level, depth }: ShelterGrid, { left, bottom }: Footprint): void {
    const x = (left + size / 2) * cell + slopeX * level;
    const z = (bottom + size / 2) * cell + slopeZ * level;
    this.position.set(x, level, z);
    // Floating origin takes the translation out of the view, so the shear has to be in the projection.
    Matrix.TranslationToRef(-x, -level, -z, this.view);
    const { useReverseDepthBuffer, isNDCHalfZRange } = this.getEngine();
    const across = 2 / (size * cell);
    const down = ((useReverseDepthBuffer ? 1 : -1) * (isNDCHalfZRange ? 1 : 2)) / depth;
    // prettier-ignore
    Matrix.FromValuesToRef(
      across, 0, 0, 0,
      -slopeX * across, -slopeZ * across, down, 0,
      0, across, 0, 0,
      0, 0, isNDCHalfZRange ? 0.5 : 0, 1,
      this.projection,
    );
  }
}
