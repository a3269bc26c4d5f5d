import type { Scene } from "@babylonjs/core/scene.js";
import { isInSidePass } from "../../engine/meshes/drawHooks.js";

interface ICopyList<Copy> {
  readonly renderId: number;
  readonly copies: Copy[];
  isDrawn: boolean;
}

/**
 * The copies that each pass has listed for one mesh to draw. A list lasts until the pass makes another, since a frozen
 * pass makes none.
 */
export class CopyLists<Copy> {
  private readonly byPass = new Map<number, ICopyList<Copy>>();
  private ofCamera: ICopyList<Copy> | undefined;
  /** The faces of a cube share the list of the first. */
  private ofLastSidePass: ICopyList<Copy> | undefined;

  public constructor(private readonly scene: Scene) {}

  /** Says whether the pass has yet to be given the mesh. */
  public add(copy: Copy, renderId: number, isSidePass: boolean): boolean {
    const passId = this.scene.getEngine().currentRenderPassId;
    let list = isSidePass ? this.byPass.get(passId) : this.ofCamera;
    if (list?.renderId !== renderId || list.isDrawn) list = { renderId, copies: [], isDrawn: false };
    if (isSidePass) this.byPass.set(passId, (this.ofLastSidePass = list));
    else {
      this.ofCamera = list;
      this.byPass.delete(passId);
    }
    list.copies.push(copy);
    return list.copies[0] === copy;
  }

  /** For the draw that is being made. */
  public take(): readonly Copy[] {
    const { scene } = this;
    const own = this.byPass.get(scene.getEngine().currentRenderPassId);
    const list = own ?? (isInSidePass(scene) ? this.ofLastSidePass : (this.ofCamera ?? this.ofLastSidePass));
    if (list) list.isDrawn = true;
    return list?.copies ?? [];
  }
}
