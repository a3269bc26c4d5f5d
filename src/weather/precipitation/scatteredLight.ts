import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../../core/math.js";
import { constant, uniform, wire, type Source } from "../../render/graph/nodeGraph.js";
import { levelSurveyOf } from "../../render/levelSurvey.js";
import { shiningLights, type SceneLight } from "../../render/sceneLights.js";
import { environmentLightToRef } from "../../render/sky/environment.js";
import { isFilmic } from "../../render/toneCurve.js";
import type { View } from "../../render/view.js";
import { weatherOf } from "../weather.js";
import { LampLightBlock, LampPositions, LightAxes, LightColors, SkyLightBlock } from "./lightBlocks.js";
import "@babylonjs/core/Materials/Textures/baseTexture.polynomial.js";

/** A drop is a lens onto most of the sky, so it shows more of that than of the ground. */
const SKY_SHARE = 0.75;
const SUN_SHARE = 0.5;
const DARKEST_KNEE = 0.25;
const BAKED_SHARE = 0.75;
/** A filmic curve would crush rain in dim light, so there its light goes by this power of the exposed light. */
const FILMIC_POWER = 0.1;
const FILMIC_GAIN = 1.3;
/** Below this exposed light the curve is flatter still, and the rain gains up to this much more. */
const FILMIC_NIGHT = { below: 0.25, gain: 0.3 };
/** A point light reaches all the rain in sight, so it may not be as bright in it as a cone. */
const BULB_SHARE = 0.4;
/** Scenes give their lamps intensities from 1 to 1,000. In the rain all are drawn somewhat towards this one. */
const STREET_LAMP = 20;
const FLASH_SHARE = 0.7;
/** The fourth distant light is lightning. */
const MAX_SUNS = 3;
/** A lamp fades out over this share of its lead on the next best, so that they change places unseen. */
const HANDOVER = 1 / 4;

/** Four lamps, as `LampLightBlock` takes them. */
export class LampGroup {
  public readonly lamps = LampPositions.create();
  public readonly cones = LightAxes.create();
  public readonly colors = LightColors.create();

  /** `index` tells the uniforms of several groups in one graph apart. */
  public inputs(index: number): Record<"lamps" | "cones" | "colors", Source> {
    const suffix = index || "";
    return {
      lamps: uniform(`lampPlaces${suffix}`, this.lamps),
      cones: uniform(`lampCones${suffix}`, this.cones),
      colors: uniform(`lampColors${suffix}`, this.colors),
    };
  }
}

/** The scene's light, as particles in the air scatter it. Adding, removing or changing a light compiles nothing. */
export class ScatteredLight {
  /** The light from all round: as it is, and as particles are drawn in it. */
  public readonly skyLight = new Vector3();
  public readonly ambient = new Vector3();
  public readonly groups: readonly LampGroup[];
  public lampCount = 0;

  private readonly sunDirections = LightAxes.create();
  private readonly sunColors = LightColors.create();
  /** The lamps by how much they matter to this view, best first. */
  private ranking: { readonly lamp: SceneLight; readonly weight: number }[] = [];
  private readonly color = new Color3();
  private readonly offset = new Vector3();

  public constructor(
    private readonly scene: Scene,
    private readonly maxLamps: number,
  ) {
    this.groups = Array.from({ length: maxLamps / 4 }, () => new LampGroup());
  }

  /** See `ToneLevel.knee`. */
  public get knee(): number {
    const { x, y, z } = this.ambient;
    return clamp(Math.sqrt(x + y + z), DARKEST_KNEE, 1);
  }

  /** The light of the sky, the suns and lightning on a particle that is seen along `toEye`. */
  public fromSky(toEye: Source): Source {
    return wire(new SkyLightBlock(), {
      toEye,
      ambient: uniform("ambient", this.ambient),
      directions: uniform("sunDirections", this.sunDirections),
      colors: uniform("sunColors", this.sunColors),
    });
  }

  /** That, and the light of the lamps at a position in metres from the eye. */
  public fromAll(position: Source, toEye: Source): Source {
    return this.groups.reduce<Source>(
      (light, group, index) =>
        wire(new LampLightBlock(), {
          light,
          position,
          toEye,
          group: constant("lampGroup", index),
          ...group.inputs(index),
        }),
      this.fromSky(toEye),
    );
  }

  /** Takes the lights that would shine on `mesh`, so that their lists and layer masks hold for it too. */
  public gather(view: View, radius: number, mesh: AbstractMesh): void {
    const lights = shiningLights(this.scene, mesh).filter((light) => light.intensity > 0);
    this.gatherDistant(lights);
    const filled = this.lampCount;
    this.ranking = lights
      .filter((light) => light.isLamp)
      .map((lamp) => ({ lamp, weight: this.weigh(lamp, view, radius) }))
      .filter(({ weight }) => weight > 0)
      .sort((first, second) => second.weight - first.weight);
    this.lampCount = Math.min(this.maxLamps, this.ranking.length);
    for (let slot = 0; slot < Math.max(filled, this.lampCount); slot++) this.packLamp(slot, view);
  }

  /** From 1 down to 0, as the best lamp outside the first `kept` catches up with this one. */
  public lead(slot: number, kept: number): number {
    const { ranking } = this;
    return slot < ranking.length
      ? Math.min(1, (1 - (ranking[kept]?.weight ?? 0) / ranking[slot].weight) / HANDOVER)
      : 0;
  }

  /** Puts the lamps out, in a graph that outlives this. */
  public dispose(): void {
    for (const { colors } of this.groups) colors.value.copyFrom(LightColors.create().value);
  }

  private gatherDistant(lights: readonly SceneLight[]): void {
    const { color } = this;
    const ambient = environmentLightToRef(this.scene, 0.5, new Color3());
    let suns = 0;
    for (const light of lights) {
      if (light.kind === "hemispheric")
        ambient.addInPlace(light.hemisphereToRef(0.5 + (SKY_SHARE - 0.5) * light.direction.y, color));
      if (light.kind !== "directional") continue;
      if (suns < MAX_SUNS) this.packSun(suns++, light.direction, light.color, SUN_SHARE);
      else light.color.scaleAndAddToRef(SUN_SHARE / 2, ambient);
    }
    while (suns < MAX_SUNS) this.packSun(suns++, Vector3.ZeroReadOnly, color, 0);
    const { flash } = weatherOf(this.scene);
    this.packSun(MAX_SUNS, flash.direction.negateToRef(this.offset), flash.color, FLASH_SHARE);
    const unseen = Math.max(0, BAKED_SHARE * levelSurveyOf(this.scene).bakedLight - ambient.toLuminance());
    this.ambient.copyFrom(this.skyLight.set(ambient.r + unseen, ambient.g + unseen, ambient.b + unseen));
    const exposed = (ambient.toLuminance() + unseen) * this.scene.imageProcessingConfiguration.exposure;
    if (!isFilmic(this.scene) || exposed <= 0) return;
    const night = 1 - Math.min(1, exposed / FILMIC_NIGHT.below);
    this.ambient.scaleInPlace(
      FILMIC_GAIN * Math.max(1, exposed ** (FILMIC_POWER - 1)) * (1 + FILMIC_NIGHT.gain * night),
    );
  }

  private packSun(lane: number, { x, y, z }: Vector3, { r, g, b }: Color3, share: number): void {
    this.sunDirections.setLane(lane, { x, y, z });
    this.sunColors.setLane(lane, { red: r * share, green: g * share, blue: b * share });
  }

  /** Its light in the middle of the drawn particles. */
  private weigh(lamp: SceneLight, view: View, radius: number): number {
    const fromMiddle = view.forward.scaleAndAddToRef(-radius / 2, view.toMetres(lamp.position, this.offset));
    return (lamp.color.r + lamp.color.g + lamp.color.b) / (fromMiddle.lengthSquared() + (radius * radius) / 4);
  }

  private packLamp(slot: number, view: View): void {
    const { lamps, cones, colors } = this.groups[slot >> 2];
    const lane = slot & 3;
    if (slot >= this.lampCount) return colors.setLane(lane, { red: 0, green: 0, blue: 0, inverseSquare: 0 });
    const { lamp } = this.ranking[slot];
    const meter = view.unitsPerMeter;
    const { x, y, z } = view.toMetres(lamp.position, this.offset);
    lamps.setLane(lane, { x, y, z, inverseRange: meter / Math.max(lamp.source.range, 1e-6) });
    const evened = lamp.fallsLinearly ? 1 : ((STREET_LAMP * meter ** 2) / lamp.intensity) ** 0.4 / meter ** 2;
    const share = evened * this.lead(slot, this.maxLamps) * (lamp.kind === "spot" ? 1 : BULB_SHARE);
    const { r, g, b } = lamp.color.scaleToRef(share, this.color);
    colors.setLane(lane, { red: r, green: g, blue: b, inverseSquare: Number(!lamp.fallsLinearly) });
    if (lamp.kind !== "spot") return cones.setLane(lane, { x: 0, y: 0, z: 0, offset: 1 });
    const outer = Math.cos(lamp.halfAngle);
    const steepness = 1 / Math.max(Math.cos(Math.max(lamp.innerHalfAngle, lamp.halfAngle / 2)) - outer, 1e-4);
    const axis = lamp.direction.scaleToRef(steepness, this.offset);
    cones.setLane(lane, { x: axis.x, y: axis.y, z: axis.z, offset: -outer * steepness });
  }
}
