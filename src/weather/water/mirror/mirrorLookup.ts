import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { uniforms, type Source } from "../../../render/graph/nodeGraph.js";
import type { View } from "../../../render/view.js";
import { BendU, BendV, MirrorArea } from "./mirrorChunk.js";
import { BEND } from "./mirrorMath.js";
import type { IMirrorSurface } from "./mirrorSurface.js";
import { mirrorsOf } from "./mirrors.js";

/** Where one surface finds its image in the mirror of the view that is being drawn. */
export class MirrorLookup {
  /** From an offset from the surface's origin to the mirror's texture. */
  public readonly toMirror = Matrix.Zero();
  public texture: BaseTexture | null = null;
  /** The mirror's, with its normal up. */
  public readonly plane = new Plane(0, 1, 0, 0);

  public readonly bendU = BendU.create();
  public readonly bendV = BendV.create();
  public readonly area = MirrorArea.create().value;

  public constructor(public surface: IMirrorSurface) {}

  /** For a `WaterReflectionBlock`. */
  public inputs(): Record<string, Source> {
    return uniforms({ bendU: this.bendU, bendV: this.bendV, area: this.area });
  }

  public prepare(view: View, origin: Vector3): void {
    const { surface, toMirror } = this;
    const scene = view.camera.getScene();
    const mirrors = mirrorsOf(scene).viewOf(view.camera);
    const visible = scene.renderTargetsEnabled ? mirrors?.visibilityOf(surface) : null;
    this.texture = visible?.pass?.texture ?? null;
    // This runs for each draw, so the bends are set whole: the gradient, and then the last field.
    const [bendU, bendV] = [this.bendU.value, this.bendV.value];
    bendU.w = visible?.pass ? visible.weight : 0;
    if (!mirrors || !visible?.pass) {
      if (!toMirror.isIdentity()) toMirror.copyFrom(Matrix.IdentityReadOnly);
      return;
    }
    this.area.copyFrom(visible.pass.area.value);
    visible.pass.planeToRef(this.plane);
    Matrix.TranslationToRef(origin.x, origin.y, origin.z, toMirror);
    const { m } = toMirror.multiplyToRef(mirrors.toScreen, toMirror);
    const bend = view.orthographic ? view.unitsPerMeter : BEND;
    const slope = (row: number, axis: number): number => bend * (m[row + axis] - m[row + 3] / 2);
    bendU.set(slope(0, 0), slope(4, 0), slope(8, 0), bendU.w);
    bendV.set(slope(0, 1), slope(4, 1), slope(8, 1), Number(visible.pass.hasNearness));
  }
}
