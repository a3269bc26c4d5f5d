import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { inFrame, Kit, type Triple } from "../shared/kit.js";
import type { IGlow } from "./glows.js";

export const [WARM, COOL, CYAN, RED] = ["#ffc98a", "#cfe6ff", "#4fd8ff", "#ff3b26"];
export const [DARK, STEEL, ORANGE] = ["#24282e", "#69727c", "#c9561a"];

/** Everything that is built on the apron, gathered by material. */
export class Site {
  public readonly plain = new Kit();
  public readonly ribbed = new Kit();
  public readonly luminous = new Kit("gamma");
  public readonly glows: IGlow[] = [];

  /** Places what follows in `frame`. */
  public moveTo(frame: Matrix): void {
    this.plain.frame = this.ribbed.frame = this.luminous.frame = frame;
  }

  public halo(color: string, center: Triple, radius: number, strength = 1): void {
    this.glows.push({ position: inFrame(this.plain.frame, center), color, radius, strength });
  }

  /** A small lamp with a halo. */
  public beacon(color: string, center: Triple, size: number): void {
    this.luminous.box(color, [size, size, size], center);
    this.halo(color, center, size * 6);
  }
}
