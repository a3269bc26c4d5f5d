import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { overridesOf } from "../overrides.js";
import { wrapMethod } from "../wrapMethod.js";
import { canHostPlugin, materialKindOf } from "./materialKinds.js";
import { recompile } from "./recompile.js";

export interface IFog {
  readonly color: Color3;
  /** Of squared exponential fog, for each scene unit. */
  readonly density: number;
}

/** Gives Babylon's own fog to materials that can host no plugin, in a scene that has none. No other material sees it. */
export class FogFallback {
  private readonly wraps = new Map<Material, Cleanup>();
  /** The last set of materials. */
  private taken = new WeakSet<object>();

  public constructor(
    private readonly scene: Scene,
    private readonly fogFor: (mesh: AbstractMesh, material: Material) => IFog,
  ) {}

  /** Takes those of `materials` that need it, and lets go of all others. */
  public update(materials: ReadonlySet<Material> | null): void {
    const { scene, wraps } = this;
    const taken = materials && scene.fogEnabled && scene.fogMode === Scene.FOGMODE_NONE ? materials : [];
    if (this.taken.has(taken)) return;
    this.taken = new WeakSet([taken]);
    const unused = new Set(wraps.keys());
    const stale = new Set<Material>();
    for (const material of taken) {
      if (canHostPlugin(material) || unused.delete(material)) continue;
      // A shader of the user's own would have to declare the fog's uniforms.
      if (["sky", "background", "shader"].includes(materialKindOf(material))) continue;
      wraps.set(material, this.wrap(material));
      stale.add(material);
    }
    for (const material of unused) {
      wraps.get(material)!.run();
      wraps.delete(material);
      stale.add(material);
    }
    if (!scene.isDisposed) recompile(scene, stale);
  }

  private wrap(material: Material): Cleanup {
    const { scene } = this;
    const overrides = overridesOf(scene);
    const inFog = <T>(work: () => T): T =>
      overrides.during(() => {
        // The public property would dirty every material.
        overrides.set(scene as unknown as { _fogMode: number }, "_fogMode", Scene.FOGMODE_EXP2);
        return work();
      });
    const cleanup = new Cleanup();
    cleanup.add(
      wrapMethod(
        material,
        "isReadyForSubMesh",
        (isReady) => (mesh, part, instanced) => inFog(() => isReady(mesh, part, instanced)),
      ),
    );
    cleanup.add(
      wrapMethod(
        material,
        "bindForSubMesh",
        (bind) => (world, mesh, part) =>
          inFog(() => {
            const { color, density } = this.fogFor(mesh, material);
            overrides.set(scene, "fogColor", color);
            overrides.set(scene, "fogDensity", density);
            bind(world, mesh, part);
          }),
      ),
    );
    return cleanup;
  }
}
