import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { _InstancesBatch, Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridesOf } from "../overrides.js";
import { wrapMethod } from "../wrapMethod.js";

const NOTHING_TO_DRAW = { mustReturn: true } as _InstancesBatch;

/**
 * Hides a mesh from the shadow, depth, geometry-buffer, glow, highlight and outline passes. They share no switch, but
 * each asks for the mesh's batch without going through `Mesh.render`, and gives up when it is empty.
 */
export function hideFromSidePasses(mesh: Mesh): void {
  let rendering = false;
  wrapMethod(mesh, "render", (render) => (subMesh, enableAlphaMode, replacement) => {
    rendering = true;
    try {
      return render(subMesh, enableAlphaMode, replacement);
    } finally {
      rendering = false;
    }
  });
  wrapMethod(
    mesh,
    "_getInstancesRenderList",
    (getBatch) => (subMeshId, isReplacement) => (rendering ? getBatch(subMeshId, isReplacement) : NOTHING_TO_DRAW),
  );
}

/** A pick with a predicate does not ask `isPickable`. Returns how to undo this. */
export function hideFromPicks(mesh: AbstractMesh): () => void {
  return wrapMethod(mesh, "intersects", () => () => new PickingInfo());
}

/** Tells `listener` which submesh is next. Every pass asks for the mesh's batch before it binds anything. */
export function beforeEachSubMesh(mesh: Mesh, listener: (subMeshIndex: number) => void): void {
  wrapMethod(mesh, "_getInstancesRenderList", (getBatch) => (subMeshId, isReplacement) => {
    listener(subMeshId);
    return getBatch(subMeshId, isReplacement);
  });
}

/**
 * Keeps an instance out of its source's batch. Whenever a pass lists it, `join` says whether what its `getLOD` gives is
 * to be drawn for it. Returns how to undo that.
 */
export function leaveInstanceBatch(
  instance: AbstractMesh,
  join: (renderId: number, isSidePass: boolean) => boolean,
): () => void {
  instance._internalAbstractMeshDataInfo._actAsRegularMesh = false;
  return wrapMethod(instance, "_activate", () => join);
}

export function isInSidePass(scene: Scene): boolean {
  return scene._isInIntermediateRendering();
}

/** Has `repeat` make each of the mesh's draw calls as often as it likes, each time with some number of instances. */
export function repeatDraws(mesh: Mesh, repeat: (effect: Effect, draw: (instanceCount: number) => void) => void): void {
  const engine = mesh.getEngine() as unknown as { _currentEffect: Effect | null };
  wrapMethod(mesh, "_draw", (draw) => (subMesh, fillMode) => {
    if (engine._currentEffect) repeat(engine._currentEffect, (count) => draw(subMesh, fillMode, count));
    return mesh;
  });
}

/**
 * Calls `before` ahead of each of the mesh's draw calls in every pass, with the effect that is bound. When it returns
 * true it has made the call itself. The returned function ends this.
 */
export function interceptDraws(
  mesh: Mesh,
  before: (effect: Effect, subMesh: SubMesh, fillMode: number, instanceCount?: number) => boolean | void,
): () => void {
  const engine = mesh.getEngine() as unknown as { _currentEffect: Effect | null };
  return wrapMethod(
    mesh,
    "_draw",
    (draw) => (subMesh, fillMode, instanceCount) =>
      engine._currentEffect && before(engine._currentEffect, subMesh, fillMode, instanceCount)
        ? mesh
        : draw(subMesh, fillMode, instanceCount),
  );
}

/** Lets `replace` exchange each effect that a material or a pass gives the submesh, until the returned function is called. */
export function interceptEffects(subMesh: SubMesh, replace: (effect: Effect, subMesh: SubMesh) => Effect): () => void {
  const unwraps = new WeakMap<SubMesh["_drawWrapper"], () => void>();
  const unwrap = wrapMethod(subMesh, "_getDrawWrapper", (getWrapper) => (passId, create) => {
    const wrapper = getWrapper(passId, create);
    if (wrapper && !unwraps.has(wrapper)) {
      const exchange = wrapMethod(
        wrapper,
        "setEffect",
        (setEffect) => (effect, defines, reset) => setEffect(effect && replace(effect, subMesh), defines, reset),
      );
      unwraps.set(wrapper, exchange);
    }
    return wrapper;
  });
  return () => {
    unwrap();
    for (const wrapper of subMesh._drawWrappers ?? []) unwraps.get(wrapper)?.();
  };
}

/** Has materials that keep one effect for all their meshes, as the GPU picker's does, keep this mesh's on its submeshes. */
export function keepEffectsOnSubMeshes(mesh: Mesh): () => void {
  const scene = mesh.getScene();
  const overrides = overridesOf(scene);
  return wrapMethod(mesh, "render", (render) => (subMesh, enableAlphaMode, replacement) => {
    const material = subMesh.getMaterial();
    if (!material || material._storeEffectOnSubMeshes) return render(subMesh, enableAlphaMode, replacement);
    const use = (wrapper: SubMesh["_drawWrapper"]): void => {
      material._setDrawWrapper(wrapper);
      scene.resetCachedMaterial();
    };
    return overrides.during(() => {
      const shared = material._getDrawWrapper();
      overrides.onRestore(() => use(shared));
      use(subMesh._drawWrapper);
      return render(subMesh, enableAlphaMode, replacement);
    });
  });
}

/** The effect and the defines with which a pass draws a submesh. */
export function drawWrapperOf(subMesh: SubMesh, passId: number): DrawWrapper | undefined {
  return subMesh._getDrawWrapper(passId);
}
