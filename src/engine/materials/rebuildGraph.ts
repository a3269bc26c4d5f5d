import type { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Cleanup } from "../../core/cleanup.js";
import { sourceMeshesOf } from "../meshes/sourceMesh.js";
import { overridesOf } from "../overrides.js";
import { wrapMethod } from "../wrapMethod.js";
import { swapsShaders } from "./materialKinds.js";
import { discardShadersOf } from "./recompile.js";

/** What a graph needs to bind the shaders of one of its builds. */
interface IBuild {
  readonly sharedData: { readonly inputBlocks: readonly { _associatedVariableName: string }[] };
  readonly inputNames: readonly string[];
}

interface IGraphInternals {
  _sharedData: IBuild["sharedData"];
}

/** A graph on its way from one build to the next. */
interface IChangeover {
  /** The shaders that outlast their builds: the engine shares one among all builds with the same code. */
  readonly oldBuilds: WeakMap<Effect, IBuild>;
  /** The passes that may still draw with one of them. */
  readonly passes: Set<DrawWrapper>;
}

const changeovers = /* @__PURE__ */ new WeakMap<NodeMaterial, IChangeover>();

function noteBuild(material: NodeMaterial, { oldBuilds, passes }: IChangeover): void {
  const { _sharedData: sharedData } = material as unknown as IGraphInternals;
  for (const mesh of sourceMeshesOf(material.getScene())) {
    const parts = mesh.subMeshes?.filter((part) => part.getMaterial(false) === material) ?? [];
    for (const pass of parts.flatMap((part) => part._drawWrappers)) {
      if (!pass?.effect || typeof pass.defines === "string") continue;
      passes.add(pass);
      if (oldBuilds.has(pass.effect)) continue;
      const inputNames = sharedData.inputBlocks.map((input) => input._associatedVariableName);
      oldBuilds.set(pass.effect, { sharedData, inputNames });
    }
  }
}

/** While its blocks load their code a graph is not ready, and has forgotten its inputs and their names. */
function drawWithOldBuilds(material: NodeMaterial, oldBuilds: WeakMap<Effect, IBuild>): () => void {
  const overrides = overridesOf(material.getScene());
  const unwrapReady = wrapMethod(material, "isReadyForSubMesh", (isReady) => (mesh, part, instanced) => {
    if (material.buildIsInProgress && oldBuilds.has(part.effect!)) return part.effect!.isReady();
    const wasSettled = part._drawWrapper._wasPreviouslyReady;
    const ready = isReady(mesh, part, instanced);
    if (ready && !part.materialDefines?.isDirty) oldBuilds.delete(part.effect!);
    // What is frozen would settle on the shader that it is drawn with meanwhile.
    const waits = part.materialDefines?.isDirty && !(material.isFrozen && wasSettled);
    if (waits && (material.isFrozen || oldBuilds.has(part.effect!))) part._drawWrapper._wasPreviouslyReady = false;
    return ready;
  });
  const unwrapBind = wrapMethod(material, "bindForSubMesh", (bind) => (world, mesh, part) => {
    const build = oldBuilds.get(part.effect!);
    if (!build) return bind(world, mesh, part);
    const { sharedData, inputNames } = build;
    overrides.during(() => {
      overrides.set(material as unknown as IGraphInternals, "_sharedData", sharedData);
      sharedData.inputBlocks.forEach((input, at) => overrides.set(input, "_associatedVariableName", inputNames[at]));
      // Some blocks read the defines, which are made anew only after the build.
      if (!part.materialDefines) overrides.set(part._drawWrapper, "defines", {} as SubMesh["materialDefines"]);
      bind(world, mesh, part);
    });
  });
  return () => {
    unwrapReady();
    unwrapBind();
  };
}

/** Lasts until every pass has its new shader. */
function beginChangeover(material: NodeMaterial): IChangeover {
  const changeover: IChangeover = { oldBuilds: new WeakMap(), passes: new Set() };
  const { oldBuilds, passes } = changeover;
  changeovers.set(material, changeover);
  const ending = new Cleanup();
  ending.add(() => changeovers.delete(material));
  ending.add(drawWithOldBuilds(material, oldBuilds));
  ending.observe(material.onDisposeObservable, () => ending.run());
  ending.observe(material.getScene().onAfterRenderObservable, () => {
    for (const pass of passes) {
      if (pass.effect && (oldBuilds.has(pass.effect) || (pass.defines as MaterialDefines | null)?.isDirty)) return;
      passes.delete(pass);
    }
    ending.run();
  });
  return changeover;
}

/** Builds a user's graph again. Its meshes are drawn with the shaders that they have until the new ones are ready. */
export function rebuildGraph(material: NodeMaterial): void {
  const scene = material.getScene();
  noteBuild(material, changeovers.get(material) ?? beginChangeover(material));
  material.build();
  discardShadersOf(material, swapsShaders);
  if (!material.buildIsInProgress) return;
  // Its meshes no longer keep the scene from calling itself ready.
  const check = { isReady: () => !material.buildIsInProgress };
  scene.addIsReadyCheck(check);
  const waiting = new Cleanup();
  waiting.add(() => scene.removeIsReadyCheck(check));
  waiting.observe(material.onBuildObservable, () => waiting.run());
  waiting.observe(material.onDisposeObservable, () => waiting.run());
}
