import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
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
import { bindInputs } from "../render/graph/inputBinder.js";
import { readLights } from "../render/sceneLights.js";
import { skyOf } from "../render/sky/sky.js";
import { viewOf, type View } from "../render/view.js";
import { groundWaterOf } from "../weather/groundWater.js";
import { ShelterReader } from "../weather/shelter/shelterReader.js";
import { OVERHEAD_WATER } from "../weather/water/facetChunk.js";
import { MirrorLookup } from "../weather/water/mirror/mirrorLookup.js";
import type { IMirrorSurface } from "../weather/water/mirror/mirrorSurface.js";
import { ringsToRef } from "../weather/water/rings.js";
import { WaterLighting } from "../weather/water/waterLighting.js";
import { WATER_QUALITY } from "../weather/water/waterQuality.js";
import { weatherOf } from "../weather/weather.js";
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
  /** The slope of the chop that wind and rain raise. */
  public chop = 0;
  /** The version of the view for which the weather and this light have been bound. */
  private boundView: number | undefined;

  /** The version of the view for which there is no shelter anywhere. */
  private openView = NaN;
  private focusedView: number | undefined;
  private overheadShare = 0;
  private farAbove = 0;

  private readonly groundColor = new Color3();
  /** In gamma space. */
  private readonly color = new Color3();

  public constructor(
    private readonly scene: Scene,
    first: IMirrorSurface,
    quality: Quality,
    private readonly isShared: boolean,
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
    if (isShared) this.bindOnlyChanges();
  }

  public beginFrame(): void {
    this.filledFor = this.evenlyLit = null;
    this.shelter.active = false;
  }

  /** What is the same for all puddles. */
  public readWeather(): void {
    const { rings, overcast } = this.graph;
    const sky = skyOf(this.scene);
    sky.color.toLinearSpaceToRef(overcast);
    overcast.scaleInPlace(sky.sunHidden);
    const weather = weatherOf(this.scene);
    const isAmongPools = !groundWaterOf(this.scene).isEmpty;
    ringsToRef(weather, rings, isAmongPools ? WATER_QUALITY[this.shelter.quality].poolRingLayers : Infinity);
    this.chop = 0.25 * (1 - Math.exp(-weather.wind.length() / 12)) + 0.01 * rings.get("layers");
  }

  /** For water at `origin` on `ground`. A sheet may have none, and then takes the lights of its own `mesh`. */
  public light(origin: Vector3, ground: AbstractMesh | null, mesh: AbstractMesh): void {
    if (ground && ground === this.evenlyLit) return;
    const { scene, graph, lighting } = this;
    this.boundView = this.focusedView = undefined;
    const material = groundMaterialOf(scene, ground);
    const lights = readLights(scene.lightsEnabled ? (ground ?? mesh).lightSources : []);
    const { applyByPostProcess, isEnabled } = scene.imageProcessingConfiguration;
    this.evenlyLit = lights.some((light) => light.isLamp) ? null : ground;
    const soaked = (graph.soaked.value = ground ? groundWaterOf(scene).wetnessOf(ground) : 0);
    const pools = ground && groundWaterOf(scene).poolLookOf(ground);
    this.overheadShare = pools?.hasDetail ? OVERHEAD_WATER * soaked : 0;
    lighting.update(origin, lights, isPhysical(material), soaked, pools);
    graph.ground.set({
      color: groundColorToRef(material, ground !== null, soaked, lighting.falling, this.groundColor),
      linearBlend: applyByPostProcess && isEnabled,
    });
    graph.murk.set({ light: lighting.falling });
    graph.reflectionBlock.textures.environment = lighting.environment;
  }

  public tint(color: Color3): void {
    if (this.isShared && this.color.equals(color)) return;
    this.color.copyFrom(color).toLinearSpaceToRef(this.graph.tint);
  }

  /** Looks up the shelter, the mirror and the sky's share for water at `origin`. */
  public prepare(view: View, origin: Vector3, reflectance: number): void {
    const { graph, shelter, mirror } = this;
    if (view.version !== this.focusedView) this.readFocus(view);
    graph.reflectance.value = skyOf(this.scene).reflectanceOf(reflectance, this.farAbove);
    if (view.version !== this.openView) shelter.prepare(view.camera, origin);
    this.openView = shelter.map || shelter.dryVolumeCount > 0 ? NaN : view.version;
    mirror.prepare(view, origin);
    graph.rippleBlock.textures.shelter = shelter.map;
    graph.reflectionBlock.textures.mirror = mirror.texture;
  }

  public dispose(): void {
    this.material.dispose();
    this.shelter.dispose();
  }

  /** From far above, a puddle mirrors the sky as the pools beside it do. */
  private readFocus({ version, camera }: View): void {
    const { overhead, sunHidden } = this.graph;
    const sky = skyOf(this.scene);
    this.focusedView = version;
    this.farAbove = this.shelter.focusOf(camera).farAbove;
    sky.color.toLinearSpaceToRef(overhead);
    overhead.scaleInPlace(this.overheadShare * this.farAbove);
    sunHidden.value = sky.sunHidden * (1 - this.farAbove);
  }

  /** A puddle that is drawn right after another, in the same light, binds only what may differ between them. */
  private bindOnlyChanges(): void {
    const { scene, material, graph, shelter, mirror } = this;
    const inputsOf = (values: unknown[]): InputBlock[] =>
      material.getInputBlocks().filter((block) => values.includes(block.value));
    const { eye, frame, shore, paving, motion, tiling, drift, murk, span, tint, reflectance } = graph;
    const packed = [eye, frame, shore, paving, motion, tiling, drift, murk, mirror.bendU, mirror.bendV, shelter.frame];
    const own = [
      reflectance,
      ...inputsOf([span, tint, mirror.area, mirror.toMirror, ...packed.map(({ value }) => value)]),
    ];
    const dryVolumes = inputsOf([shelter.dryX, shelter.dryY, shelter.dryZ]);
    const blocks = [graph.shoreBlock, graph.rippleBlock, graph.reflectionBlock];
    wrapMethod(material, "bindForSubMesh", (bindAll) => (world, mesh, part) => {
      const { effect } = part;
      const view = viewOf(scene)?.version;
      const follows = effect && scene.getCachedEffect() === effect && scene.getCachedMaterial() === material;
      // Without its compatibility mode, WebGPU keeps what is bound for each submesh.
      if (follows && view === this.boundView && scene.getEngine().compatibilityMode) {
        material.bindOnlyWorldMatrix(world);
        bindInputs(effect, own);
        if (shelter.dryVolumeCount > 0) bindInputs(effect, dryVolumes);
        for (const block of blocks) block.bindChanges(effect);
      } else {
        scene.resetCachedMaterial();
        bindAll(world, mesh, part);
        this.boundView = view;
      }
    });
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
