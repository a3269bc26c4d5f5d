import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector2, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { attribute, uniform, wire, type Source } from "../core/nodeGraph.js";
import { randomAt } from "../core/random.js";
import { fallDirectionToRef } from "../weather/dropPhysics.js";
import { RainDropPaintBlock } from "./dropPaintBlock.js";
import * as variants from "./dropVariants.js";
import { EyeVelocity } from "./eyeVelocity.js";
import { gustWavesToRef } from "./gustWaves.js";
import { RainLandingBlock } from "./landingBlock.js";
import { LatticeTier } from "./latticeTier.js";
import { LatticeTurn } from "./latticeWindow.js";
import { RainLampLightBlock, RainToneBlock } from "./lightBlocks.js";
import { FULL_RATE, shareOfDrops, type IRainContext } from "./rainContext.js";
import { RainLayer } from "./rainLayer.js";
import { RainStreakBlock } from "./streakBlock.js";

/** From tip to tip. Both ends are soft, so it reads as a shutter of about 1/40 s. */
const SHUTTER_SECONDS = 1 / 22;
/** Half a streak's width in metres for each mm of drop. */
const WIDTH_PER_MM = 0.0005;
const STREAK_ALPHA = 0.65;
const SPLASH_ALPHA = 1.5;
const SPLASH_SECONDS = { far: 0.2, near: 0.1 };
/** Beyond this many drops only some splash, or the ground would be white. */
const SPLASHING_DROPS = 15_000;
const NEAR_TIER = { share: 0.3, ofRadius: 0.4, maxDepth: 6 };

/** The streaks and the splashes: one triangle a drop. */
export class DropLayer extends RainLayer {
  /** The length of the frame for the camera's velocity, or 0 while the rain's clock stands still. */
  public frameSeconds = 0;

  /** The rate fills the same cells with this many lattices, one after another. */
  private readonly rankCount: number;
  private readonly far: LatticeTier;
  private readonly near: LatticeTier;
  private readonly turn = new LatticeTurn();
  private readonly velocities = new WeakMap<Camera, EyeVelocity>();
  private firstNeeds: number | null = null;

  private readonly streak = new RainStreakBlock();
  private readonly landing = new RainLandingBlock();
  private readonly paint = new RainDropPaintBlock();
  private readonly ranks = uniform("ranks", 0);
  private readonly textured = uniform("textured", 0);
  private readonly diameters = new Vector4();
  private readonly speeds = new Vector4();
  private readonly air = new Vector3();
  private readonly waves = Matrix.Zero();
  private readonly eyeVelocity = new Vector3();
  private readonly lens = new Vector4();
  private readonly scale = new Vector4();
  private readonly look = new Vector4();
  private readonly fall = new Vector3();
  private readonly splash = new Vector4();
  private readonly level = new Vector2();

  public constructor(context: IRainContext, lookThrough: (mesh: Mesh) => boolean) {
    super("rain", context, lookThrough);
    // Drops are near, so no other see-through mesh may paint over them.
    this.mesh.alphaIndex = Infinity;
    const { maxDrops } = context.rain;
    this.rankCount = Math.max(1, Math.min(8, Math.round(Math.cbrt(maxDrops) / 9)));
    const perRank = Math.floor(maxDrops / this.rankCount);
    const nearBudget = Math.floor(perRank * NEAR_TIER.share);
    this.far = new LatticeTier(perRank - nearBudget, SPLASH_SECONDS.far);
    this.near = new LatticeTier(nearBudget, SPLASH_SECONDS.near);

    const slots = new Float32Array(3 * maxDrops);
    for (let slot = 0; slot < slots.length; slot++) slots[slot] = slot;
    // The engine wants positions, and takes the mesh's size and bounds from them. The shader reads only `slot`.
    this.mesh.isUnIndexed = true;
    this.mesh.setVerticesData(VertexBuffer.PositionKind, new Float32Array(9));
    this.mesh.setVerticesBuffer(new VertexBuffer(context.scene.getEngine(), slots, "slot", { size: 1, stride: 1 }));
    new SubMesh(0, 0, 3, 0, 0, this.mesh);
    this.buildGraph();
  }

  protected aim(subMesh: SubMesh): boolean {
    const { scene, rain, motion, view, lights, shelter } = this.context;
    const { radius, rate, splashes, texture } = rain;
    const lacking = this.needs(lights.lampCount) & ~this.leanNeeds();
    if (subMesh !== this.mesh.subMeshes[lacking ? 1 : 0]) return false;
    const salt = 16 * Math.floor(randomAt(rain.seed, 0) * 2 ** 19);
    this.turn.face(view.right, view.up, view.forward);
    this.far.aim(view, motion, radius, radius, splashes, salt);
    this.near.aim(view, motion, Math.min(NEAR_TIER.ofRadius * radius, NEAR_TIER.maxDepth), radius, splashes, salt + 8);
    const ranks = shareOfDrops(rate) * this.rankCount;
    this.ranks.value = ranks;
    subMesh.verticesCount = 3 * Math.ceil(ranks) * (this.far.count + this.near.count);

    const textured = texture !== null && texture.isReady() && !texture.loadingError;
    const opacity = rain.opacity * this.blendScale;
    const fineness = Math.min(1.3, (30_000 / rain.maxDrops) ** 0.3);
    // Past the budget, heavier rain can only show as stronger streaks. A larger budget gives finer ones.
    const alpha = opacity * STREAK_ALPHA * Math.max(1, rate / FULL_RATE) ** 0.15 * fineness;
    // From as far as a wide orthographic view stands for, true streaks would not show.
    const zoom = Math.max(1, view.halfY / 4);
    this.look.set(
      SHUTTER_SECONDS * rain.streakLength * Math.sqrt(zoom),
      WIDTH_PER_MM * rain.streakWidth * zoom,
      alpha,
      textured ? 2 : 1,
    );
    const splashing = splashes ? SPLASHING_DROPS / rain.activeDrops : 0;
    this.splash.set(SPLASH_SECONDS.far, SPLASH_SECONDS.near, opacity * SPLASH_ALPHA, splashing ** 0.7);
    const { x, y, z } = lights.ambient;
    this.level.set(Math.min(1, Math.max(0.25, Math.sqrt(x + y + z))), Number(this.blendScale < 1));
    this.lens.set(view.forward.x, view.forward.y, view.forward.z, Number(view.orthographic));
    this.scale.set(view.pixel, radius, view.unitsPerMeter, Number(shelter.dryVolumeCount > 0));
    this.diameters.fromArray(motion.diameters);
    this.speeds.fromArray(motion.speeds);
    this.air.set(motion.breeze.x, motion.breeze.z, rain.gusts);
    gustWavesToRef(view.eye, motion.drift, rain.time, this.waves);
    fallDirectionToRef(rate, rain.wind, this.fall);
    // The camera's own place, since in a mirror's pass the view's eye is its image.
    const place = view.camera.globalPosition.scaleToRef(1 / view.unitsPerMeter, this.eyeVelocity);
    place.copyFrom(this.velocityOf(view.camera).update(place, scene.getFrameId(), this.frameSeconds));
    this.textured.value = Number(textured);
    this.paint.textures.picture = texture;
    this.streak.textures.shelter = this.landing.textures.shelter = shelter.map;
    return true;
  }

  private needs(lamps: number): number {
    const { splashes, shelter, texture, dryVolumes } = this.context.rain;
    return (
      (splashes && shelter ? variants.NEEDS_SPLASHES : 0) |
      (texture ? variants.NEEDS_PICTURE : 0) |
      (dryVolumes.length > 0 ? variants.NEEDS_DRY_VOLUMES : 0) |
      (lamps > 0 ? variants.NEEDS_LAMPS : 0) |
      (lamps > 4 ? variants.NEEDS_MANY_LAMPS : 0)
    );
  }

  private leanNeeds(): number {
    return (this.firstNeeds ??= this.needs(this.context.lights.countLamps()));
  }

  private velocityOf(camera: Camera): EyeVelocity {
    if (!this.velocities.has(camera)) this.velocities.set(camera, new EyeVelocity());
    return this.velocities.get(camera)!;
  }

  private buildGraph(): void {
    const { streak, landing, far, near } = this;
    const { rain, shelter } = this.context;
    const lattice = wire(
      variants.createLatticeBlock(() => this.leanNeeds()),
      {
        slot: attribute("slot", "Float"),
        ranks: this.ranks,
        turn: uniform("turn", this.turn.matrix),
        farWindow: uniform("farWindow", far.window),
        farFallen: uniform("farFallen", far.fallen),
        nearWindow: uniform("nearWindow", near.window),
        nearFallen: uniform("nearFallen", near.fallen),
      },
    );
    const shared = {
      place: lattice.out("place"),
      traits: lattice.out("traits"),
      lens: uniform("lens", this.lens),
      scale: uniform("scale", this.scale),
      shelterFrame: uniform("shelterFrame", shelter.frame),
    };
    wire(streak, {
      ...shared,
      size: lattice.out("size"),
      presence: lattice.out("presence"),
      diameters: uniform("diameters", this.diameters),
      speeds: uniform("speeds", this.speeds),
      air: uniform("air", this.air),
      waves: uniform("waves", this.waves),
      eyeVelocity: uniform("eyeVelocity", this.eyeVelocity),
      look: uniform("look", this.look),
    });
    wire(landing, {
      ...shared,
      streakCorner: streak.out("corner"),
      tail: streak.out("tail"),
      streakAlpha: streak.out("alpha"),
      flight: streak.out("flight"),
      drop: streak.out("drop"),
      fall: uniform("fall", this.fall),
      splash: uniform("splash", this.splash),
      dryX: uniform("dryX", shelter.dryX),
      dryY: uniform("dryY", shelter.dryY),
      dryZ: uniform("dryZ", shelter.dryZ),
    });
    const corner = landing.out("corner");
    const color = wire(new RainToneBlock(), {
      light: this.light(corner, streak.out("toEye")),
      tint: uniform("color", rain.color),
      tone: landing.out("tone"),
      alpha: landing.out("alpha"),
      level: uniform("level", this.level),
    });
    const sprite = { sprite: landing.out("sprite"), grain: landing.out("grain"), textured: this.textured };
    this.finishGraph(corner, corner, color, wire(this.paint, sprite));
  }

  private light(place: Source, toEye: Source): Source {
    let light = this.skyLight(toEye);
    for (const [index, { places, cones, colors }] of this.context.lights.groups.entries()) {
      const group = uniform("lampGroup", index);
      group.isConstant = true;
      light = wire(new RainLampLightBlock(), {
        light,
        place,
        toEye,
        group,
        places: uniform("lampPlaces", places),
        cones: uniform("lampCones", cones),
        colors: uniform("lampColors", colors),
      });
    }
    return light;
  }
}
