import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../core/cleanup.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import type { InflatedMesh } from "./inflatedMesh.js";

/**
 * Tells when code that has just asked for a balloon goes on to read a mesh's bounds, which depend on that balloon. It
 * stops before anything is drawn: Babylon reads bounds in every frame, and needs only those of what it draws.
 */
export class BoundsWatch {
  private readonly watching = new Cleanup();
  private readonly pins = new Cleanup();

  public constructor(private readonly beforeRead: (member: InflatedMesh) => void) {}

  public start(scene: Scene, members: readonly InflatedMesh[]): void {
    const { watching } = this;
    const drawing = scene.onBeforeRenderTargetsRenderObservable;
    // First, since other effects read bounds from here on.
    const observer = drawing.add(() => this.stop(), undefined, true);
    watching.add(() => drawing.remove(observer));
    for (const member of members) {
      this.pin(member.mesh);
      watching.add(
        wrapMethod(member.mesh, "getBoundingInfo", (getBoundingInfo) => () => {
          this.beforeRead(member);
          return getBoundingInfo();
        }),
      );
    }
  }

  public stop(): void {
    this.watching.run();
  }

  public dispose(): void {
    this.stop();
    this.pins.run();
  }

  /** With the method as its own, a mesh has no property deleted when the wrap comes off, which would make it slow. */
  private pin(mesh: AbstractMesh): void {
    if (Object.hasOwn(mesh, "getBoundingInfo")) return;
    const { getBoundingInfo } = mesh;
    mesh.getBoundingInfo = getBoundingInfo;
    this.pins.add(() => mesh.getBoundingInfo === getBoundingInfo && Reflect.deleteProperty(mesh, "getBoundingInfo"));
  }
}
