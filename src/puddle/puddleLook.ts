import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Quality } from "../core/quality.js";
import { isPhysical } from "../engine/materials/materialKinds.js";
import { wrapMethod } from "../engine/wrapMethod.js";
import { createGraphMaterial } from "../render/graph/graphMaterial.js";
import { readLights } from "../render/sceneLights.js";
import { groundWaterOf } from "../weather/groundWater.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { MirrorLookup } from "../weather/water/mirror/mirrorLookup.js";
import type { IMirrorSurface } from "../weather/water/mirror/mirrorPass.js";
import { WaterLighting } from "../weather/water/waterLighting.js";
import { groundColorToRef, groundMaterialOf } from "./ground/groundColor.js";
import { PuddleGraph } from "./puddleGraph.js";

/**
 * A puddle's material, and all that feeds it. Many puddles may share one, and each fill it in before it is drawn: that
 * takes far less time than going through as many graphs.
 */
export class PuddleLook {
  public readonly shelter: ShelterReader;
  public readonly lighting: WaterLighting;
  public readonly mirror: MirrorLookup;
  public readonly graph: PuddleGraph;
  public readonly material: NodeMaterial;
  public users = 0;
  /** The puddle that it was last filled in for in this frame, and the ground whose light is the same all over. */
  public filledFor: object | null = null;
  private evenlyLit: AbstractMesh | null = null;

  private readonly groundColor = new Color3();

  public constructor(
    private readonly scene: Scene,
    first: IMirrorSurface,
    quality: Quality,
    noise: BaseTexture,
    onError: (message: string) => void,
  ) {
    this.shelter = new ShelterReader(scene, quality);
    this.lighting = new WaterLighting(scene);
    this.mirror = new MirrorLookup(first);
    const graph = (this.graph = new PuddleGraph(this.shelter, this.lighting, this.mirror));
    for (const block of [graph.shoreBlock, graph.rippleBlock, graph.reflectionBlock]) block.textures.noise = noise;
    this.material = Object.assign(createGraphMaterial("puddle", scene, graph.outputs, onError), {
      alphaMode: Constants.ALPHA_PREMULTIPLIED_PORTERDUFF,
      zOffset: -0.25,
      zOffsetUnits: -4,
    });
    this.checkOnceAPass();
  }

  public beginFrame(): void {
    this.filledFor = this.evenlyLit = null;
    this.shelter.active = false;
  }

  /** For water at `origin` on `ground`. A sheet has none, and takes the lights of its own `mesh`. */
  public light(origin: Vector3, ground: AbstractMesh | null, mesh: AbstractMesh): void {
    if (ground && ground === this.evenlyLit) return;
    const { scene, graph, lighting } = this;
    const material = groundMaterialOf(scene, ground);
    const lights = readLights(scene.lightsEnabled ? (ground ?? mesh).lightSources : []);
    const { applyByPostProcess, isEnabled } = scene.imageProcessingConfiguration;
    this.evenlyLit = lights.some((light) => light.isLamp) ? null : ground;
    lighting.update(origin, lights, isPhysical(material));
    graph.ground.set({
      color: groundColorToRef(material, ground !== null, lighting.falling, this.groundColor),
      linearBlend: applyByPostProcess && isEnabled,
    });
    graph.murk.set({ light: lighting.falling });
    graph.soaked.value = ground ? groundWaterOf(scene).wetnessOf(ground) : 0;
    graph.reflectionBlock.textures.environment = lighting.environment;
  }

  public dispose(): void {
    this.material.dispose();
    this.shelter.dispose();
  }

  /** Babylon goes through the whole graph for each draw. A shader that is right for one puddle is so for the next. */
  private checkOnceAPass(): void {
    let [renderId, checked] = [NaN, null as Effect | null];
    wrapMethod(this.material, "isReadyForSubMesh", (isReady) => (mesh, part, instanced) => {
      const isSame = renderId === this.scene.getRenderId() && checked !== null && part.effect === checked;
      if (isSame && part.materialDefines?.isDirty === false) return true;
      const ready = isReady(mesh, part, instanced);
      [renderId, checked] = [this.scene.getRenderId(), ready ? part.effect : null];
      return ready;
    });
  }
}
