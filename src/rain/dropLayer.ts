import { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Cleanup } from "../core/cleanup.js";
import { clamp, lerp, ramp } from "../core/math.js";
import { uniform, uniforms, wire } from "../render/graph/nodeGraph.js";
import type { GraphMesh } from "../render/graphMesh.js";
import { AfterBlur } from "../render/overlay/afterBlur.js";
import { SplatDepth } from "../render/overlay/splatDepth.js";
import { readLights } from "../render/sceneLights.js";
import { ShaderVariant, type FeatureNeeds } from "../render/shader/shaderVariant.js";
import { skyOf } from "../render/sky/sky.js";
import type { View } from "../render/view.js";
import { drawnDiameter, fallSpeed, SIZE_CLASSES } from "../weather/dropPhysics.js";
import { LandingBlock, Splash } from "../weather/precipitation/landingBlock.js";
import { ParticleLattice } from "../weather/precipitation/lattice/particleLattice.js";
import type { ILayerOptions } from "../weather/precipitation/layer.js";
import type { Precipitation } from "../weather/precipitation/precipitation.js";
import { ON_FOOT } from "../weather/shelter/viewFocus.js";
import { Bounce, BounceBlock } from "./bounceBlock.js";
import { DropPaintBlock } from "./dropPaintBlock.js";
import { FULL_RATE, RAIN_QUALITY, shareOfDrops, type IRainSettings } from "./rainSettings.js";
import { Air, AlphaByRange, StreakBlock, StreakLook } from "./streakBlock.js";

/** From tip to tip. Both ends are soft, so it reads as a shutter of about 1/35 s. */
const SHUTTER_SECONDS = 1 / 18;
/** Half a streak's width in metres for each mm of drop. */
const WIDTH_PER_MM = 0.0005;
const STREAK_ALPHA = 0.6;
const SPLASH_ALPHA = 1.85;
/** Looking down, streaks are foreshortened and the ground hides most drops. This much is added, by the sine of the pitch. */
const LOOKING_DOWN = { length: 0.25, alpha: 0.2, splash: 0.9, steepest: 0.65 };
/** From under a roof the nearest and boldest streaks are missing, so the rest gain this much. */
const LOOKING_OUT = 0.55;
/**
 * Near streaks are bolder than far ones, which gives the rain its depth: the gains, and the share of the radius between them.
 * More so where the ground is close, or the rain would seem to begin behind it.
 */
const BY_RANGE = { level: [0.8, -0.66, 0.9], short: [1.5, -0.88, 0.6] };
const SPLASH_SECONDS = { far: 0.3, near: 0.28 };
/** Between these numbers of drops, most streaks come to be faint and a few bold. Thinner rain has none to spare. */
const VARIED_DROPS = [18_000, 27_000];
/** Nor has rain in the dark: this is the range of the sky's light over which they do. */
const VARIED_LIGHT = [0.05, 0.35];
/** In the dark, rain that dense loses this share of its alpha, or it would brighten the night. */
const DENSE_IN_THE_DARK = 0.18;
/** Against a storm's dark sky such rain would scratch the picture by day, and keeps these shares. A short view is spared the last share of that loss. */
const UNDER_A_STORM = { alpha: 0.58, length: 0.75, spared: 0.7 };
/** Beyond this many drops only some splash, or the ground would be white. A level view sees few of them, and takes more. */
const SPLASHING_DROPS = { level: 25_000, short: 16_000 };
/** Between these rates in mm/h rain comes to bounce off surfaces as spray. */
const BOUNCING_RATES = [12, 40];
/** It takes the splashes of so many drops within this radius in metres, and at most this share, so that crowns remain. */
const BOUNCING = { drops: 9000, radius: 15, most: 0.5 };
/** In the dark, and in daylight. */
const BOUNCE_ALPHA = [0.75, 1.3];

const FEATURES = ["SPLASHES", "BOUNCE", "STREAK_TEXTURE", "DRY_VOLUMES", "LAMPS", "MANY_LAMPS"] as const;
type Feature = (typeof FEATURES)[number];

/** How a view sees the rain. Each is from 0 to 1. */
interface IOutlook {
  /** The sine of its pitch. */
  readonly downward: number;
  /** How soon it meets the ground or its subject. */
  readonly short: number;
  readonly daylight: number;
}

/**
 * The streaks and the splashes. They have two shaders, one for each submesh: a lean one with only what the rain needed
 * at first, and a full one that takes over, with no compile and no lost frame, whenever it needs more.
 */
export class DropLayer {
  public readonly layer: GraphMesh;

  private readonly lattice: ParticleLattice;
  private readonly afterBlur: AfterBlur;
  private readonly splatDepth: SplatDepth;
  private firstVariant: ShaderVariant<Feature> | null = null;
  private readonly fullVariant: ShaderVariant<Feature>;

  private readonly streak = new StreakBlock();
  private readonly landing = new LandingBlock();
  private readonly bouncing = new BounceBlock();
  private readonly paint = new DropPaintBlock();
  private readonly textured = uniform("textured", 0);
  private readonly variety = uniform("variety", 0);
  private readonly diameters = new Vector4();
  private readonly speeds = new Vector4();
  private readonly eyeVelocity = new Vector3();
  private readonly air = Air.create();
  private readonly look = StreakLook.create();
  private readonly byRange = AlphaByRange.create();
  private readonly bounce = Bounce.create();
  private readonly splash = Splash.create({ farSeconds: SPLASH_SECONDS.far, nearSeconds: SPLASH_SECONDS.near });

  public constructor(
    private readonly precipitation: Precipitation,
    private readonly rain: IRainSettings,
    cleanup: Cleanup,
  ) {
    const all = Object.fromEntries(FEATURES.map((feature) => [feature, true]));
    this.fullVariant = new ShaderVariant(FEATURES, { ...all, BOUNCE: RAIN_QUALITY[rain.quality].bounce });
    this.lattice = new ParticleLattice(precipitation, rain.maxDrops, SPLASH_SECONDS);
    this.layer = precipitation.addLayer("rain", {
      ...this.buildGraph(),
      prepare: (view, subMesh) => this.prepare(view, subMesh),
      defines: (subMesh) => (subMesh === this.layer.mesh.subMeshes[0] ? this.leanVariant : this.fullVariant).defines,
    });
    this.lattice.applyTo(this.layer.mesh);
    new SubMesh(0, 0, 3, 0, 0, this.layer.mesh);
    this.afterBlur = new AfterBlur(this.layer.mesh, cleanup);
    this.splatDepth = new SplatDepth(precipitation.scene, cleanup);
  }

  /** Starts the compiles for what the scene's cameras and meshes need besides the layer. */
  public isReady(): boolean {
    return [this.afterBlur.isReady(), this.splatDepth.isReady()].every(Boolean);
  }

  /** Once a frame. */
  public update(running: boolean): void {
    const diameters = Array.from({ length: SIZE_CLASSES }, (_, size) => drawnDiameter(this.rain.rate, size));
    this.diameters.fromArray(diameters);
    this.precipitation.update(running, diameters.map(fallSpeed));
  }

  private get leanVariant(): ShaderVariant<Feature> {
    const countLamps = (): number => readLights(this.precipitation.scene.lights).filter((light) => light.isLamp).length;
    return (this.firstVariant ??= new ShaderVariant(FEATURES, this.needs(countLamps())));
  }

  private needs(lamps: number): FeatureNeeds<Feature> {
    const { splashes, shelter, texture, dryVolumes, quality } = this.rain;
    return {
      SPLASHES: splashes && shelter,
      BOUNCE: splashes && shelter && RAIN_QUALITY[quality].bounce,
      STREAK_TEXTURE: texture !== null,
      DRY_VOLUMES: dryVolumes.length > 0,
      LAMPS: lamps > 0,
      MANY_LAMPS: lamps > 4,
    };
  }

  private prepare(view: View, subMesh: SubMesh): boolean {
    const { rain, precipitation } = this;
    const { motion, light, shelter } = precipitation;
    const { rate, splashes, texture } = rain;
    if (rate === 0) return false;
    if (subMesh !== this.layer.mesh.subMeshes[this.leanVariant.covers(this.needs(light.lampCount)) ? 0 : 1])
      return false;
    this.splatDepth.draw(view.camera.layerMask, rain.renderingGroupId);
    this.lattice.prepare(view, subMesh, shareOfDrops(rate), splashes);

    const textured = texture !== null && texture.isReady() && !texture.loadingError;
    const downward = rain.adaptToView ? clamp(-view.forward.y, 0, LOOKING_DOWN.steepest) : 0;
    const short = Math.min(1, downward + Math.max(0, 1 - precipitation.focus.distance / ON_FOOT.nearest));
    const outlook = { downward, short, daylight: ramp(VARIED_LIGHT, light.skyLight.y) };
    this.tuneStreaks(view, outlook, textured);
    this.tuneSplashes(outlook);
    this.speeds.fromArray(motion.speeds);
    this.air.set({ windX: motion.breeze.x, windZ: motion.breeze.z, gusts: rain.gusts });
    precipitation.eyeVelocityToRef(view, this.eyeVelocity);
    this.textured.value = Number(textured);
    this.paint.textures.streak = texture;
    for (const block of [this.streak, this.landing, this.bouncing]) block.textures.shelter = shelter.map;
    return true;
  }

  private tuneStreaks(view: View, { downward, short, daylight }: IOutlook, textured: boolean): void {
    const { rain, precipitation } = this;
    const { rate, opacity } = rain;
    // Past the budget, heavier rain can only show as stronger streaks. A larger budget gives finer ones.
    const strength =
      Math.max(1, rate / FULL_RATE) ** 0.15 * Math.min(1.5, (RAIN_QUALITY.medium.maxDrops / rain.maxDrops) ** 0.3);
    // From as far as a wide orthographic view stands for, true streaks would not show.
    const zoom = rain.adaptToView ? 1 : Math.max(1, view.halfY / 4);
    const cover = rain.shelter ? precipitation.focus.cover : 0;
    const adapted = (1 + LOOKING_DOWN.alpha * downward) * (1 + LOOKING_OUT * cover);
    const dense = ramp(VARIED_DROPS, rain.activeDrops);
    const dimmed = 1 - DENSE_IN_THE_DARK * dense * (1 - daylight);
    const stormy = dense * daylight * (1 - UNDER_A_STORM.spared * short) * skyOf(precipitation.scene).sunHidden;
    const drawnOut = Math.sqrt(zoom) * (1 + LOOKING_DOWN.length * downward) * lerp(1, UNDER_A_STORM.length, stormy);
    this.look.set({
      shutterSeconds: SHUTTER_SECONDS * rain.streakLength * drawnOut,
      widthPerMm: WIDTH_PER_MM * rain.streakWidth * zoom,
      opacity: opacity * STREAK_ALPHA * strength * this.lattice.gain * adapted * dimmed,
      stretch: textured ? 2 : 1,
    });
    const [near, far, reach] = BY_RANGE.level.map((level, index) => lerp(level, BY_RANGE.short[index], short));
    // Not through the opacity, which would also dim the rain that is seen from afar.
    const kept = lerp(1, UNDER_A_STORM.alpha, stormy);
    this.byRange.set({
      near: (1 + near) * kept - 1,
      far: (1 + far) * kept - 1,
      perMetre: 1 / (reach * precipitation.radius),
    });
    this.variety.value = dense * daylight;
  }

  private tuneSplashes({ downward, short, daylight }: IOutlook): void {
    const { rain } = this;
    const { rate, splashes, opacity } = rain;
    const splashing = (lerp(SPLASHING_DROPS.level, SPLASHING_DROPS.short, short) / rain.activeDrops) ** 0.7;
    this.splash.set({
      alpha: opacity * SPLASH_ALPHA * (1 + LOOKING_DOWN.splash * downward),
      share: splashes ? splashing : 0,
    });
    const bouncing = BOUNCING.drops * Math.min(rain.radius / BOUNCING.radius, 1) ** 3;
    const splashed = rain.activeDrops * Math.min(splashing, 1) || 1;
    this.bounce.set({
      share: ramp(BOUNCING_RATES, rate) * Math.min(bouncing / splashed, BOUNCING.most),
      alpha: opacity * lerp(BOUNCE_ALPHA[0], BOUNCE_ALPHA[1], daylight),
    });
  }

  private buildGraph(): Pick<ILayerOptions, "position" | "color" | "paint"> {
    const { streak, landing, bouncing, precipitation, diameters, speeds, air, eyeVelocity, look, byRange, splash } =
      this;
    const { lens, scale, fall, gustWaves: waves, shelter } = precipitation;
    const lattice = this.lattice.block;
    const position = lattice.out("position");
    const shared = {
      traits: lattice.out("traits"),
      tier: lattice.out("tier"),
      ...uniforms({ lens, scale, shelterFrame: shelter.frame }),
    };
    wire(streak, {
      ...shared,
      position,
      variety: this.variety,
      size: lattice.out("size"),
      presence: lattice.out("presence"),
      ...uniforms({ diameters, speeds, air, waves, eyeVelocity, look, byRange }),
    });
    const falling = { ...shared, drop: streak.out("drop"), ...shelter.dryVolumeInputs() };
    wire(landing, {
      ...falling,
      position,
      streakCorner: streak.out("corner"),
      tail: streak.out("tail"),
      streakAlpha: streak.out("alpha"),
      flight: streak.out("flight"),
      ...uniforms({ fall, splash }),
    });
    wire(bouncing, {
      ...falling,
      landedCorner: landing.out("corner"),
      landedAlpha: landing.out("alpha"),
      landedSprite: landing.out("sprite"),
      landedGrain: landing.out("grain"),
      spot: landing.out("spot"),
      bounce: uniform("bounce", this.bounce),
    });
    const corner = bouncing.out("corner");
    return {
      position: corner,
      color: precipitation.shade(corner, streak.out("toEye"), landing.out("tone"), bouncing.out("alpha")),
      paint: wire(this.paint, {
        sprite: bouncing.out("sprite"),
        grain: bouncing.out("grain"),
        textured: this.textured,
      }),
    };
  }
}
