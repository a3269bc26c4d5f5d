import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { frameSeconds, joinFrameLoop } from "../../core/frameLoop.js";
import { perScene } from "../../core/perScene.js";
import { randomAt } from "../../core/random.js";
import { unitsPerMeter } from "../../core/units.js";
import { attribute, uniform, uniforms, wire } from "../../render/graph/nodeGraph.js";
import type { GraphMesh } from "../../render/graphMesh.js";
import type { View } from "../../render/view.js";
import { createLayer } from "../precipitation/layer.js";
import { ToneBlock, ToneLevel } from "../precipitation/lightBlocks.js";
import { ScatteredLight } from "../precipitation/scatteredLight.js";
import { weatherOf } from "../weather.js";
import { Puff, SprayBlock, SprayPaintBlock } from "./sprayBlocks.js";

const CAPACITY = 512;
/** A triangle around the unit circle. */
const CORNERS = [-1.74, -1, 1.74, -1, 0, 2];
/** The share of a wheel's speed with which its highest spray flies out to its side, and so clears the body. */
const OUTWARD = 0.2;
const FIRST_RADIUS_M = 0.1;
const LONGEST_STRETCH_M = 1;
const LAMPS = 4;
const PILING = { CB_NO_BRIGHTENING: true };
/** Spray takes the sky's true light, not the lifted one of streaks, but no less than a share of that. */
const TONE = 3;
const LEAST_TONE = 0.12;

interface IPuffKind {
  readonly lifeSeconds: number;
  /** How fast the air stops it, each second. */
  readonly drag: number;
  /** The share of the wheel's speed that it starts with. */
  readonly carried: number;
  /** Its own speeds, for each root of the wheel's. Most stays low, and some rises high. */
  readonly scatter: { readonly level: number; readonly lowest: number; readonly higher: number };
  /** Of its radius, for each metre that it has risen. */
  readonly growth: number;
  /** It is drawn out by this share of its way from the wheel. */
  readonly stretch: number;
  /** Past this radius in metres it thins out. */
  readonly densest: number;
}

/** A tyre flings a low fan, and the wake behind the body lifts a plume of mist out of that. */
const FAN: IPuffKind = {
  lifeSeconds: 0.38,
  drag: 2.5,
  carried: 0.3,
  scatter: { level: 0.22, lowest: 0.35, higher: 0.9 },
  growth: 0.62,
  stretch: 0.8,
  densest: 0.26,
};
const PLUME: IPuffKind = {
  lifeSeconds: 0.6,
  drag: 6,
  carried: 0.7,
  scatter: { level: 0.1, lowest: 1.5, higher: 2 },
  growth: 0.46,
  stretch: 0.35,
  densest: 0.8,
};
const PLUME_SHARE = 0.48;

interface IPuff {
  readonly kind: IPuffKind;
  /** In metres. */
  readonly start: Vector3;
  readonly velocity: Vector3;
  /** That of what threw it. */
  readonly source: Vector3;
  readonly alpha: number;
  readonly random: number;
  age: number;
}

/** The spray that wheels and runners throw up, for all of a scene in one mesh. */
class Spray {
  private puffs: IPuff[] = [];
  private layer: GraphMesh | null = null;
  private holders = 0;
  private thrown = 0;
  private readonly cleanup = new Cleanup();
  private readonly anchor = new Vector3();
  private readonly centres = new Float32Array(CAPACITY * 9);
  private readonly axes = new Float32Array(CAPACITY * 9);
  private readonly shapes = new Float32Array(CAPACITY * 9);

  public constructor(private readonly scene: Scene) {}

  /** Whether wheels should throw fewer and denser puffs, so that there is room for those of all. */
  public get isCrowded(): boolean {
    return this.puffs.length > CAPACITY / 2;
  }

  /** Keeps it ready, until the returned function is called. */
  public hold(onError: (message: string) => void): () => void {
    if (this.holders++ === 0) this.build(onError);
    return () => --this.holders === 0 && this.cleanup.run();
  }

  public isReady(): boolean {
    return this.layer?.isReady() ?? true;
  }

  /** Throws a puff from a world point, for something that moves at `velocity` m/s. `side` is as in `Wake`. */
  public add(point: Vector3, velocity: Vector3, alpha: number, side: number): void {
    const [across, along, rise] = [0, 1, 2].map((draw) => randomAt(this.thrown, draw));
    const kind = randomAt(this.thrown, 3) < PLUME_SHARE ? PLUME : FAN;
    const { level, lowest, higher } = kind.scatter;
    const thrown = new Vector3((across - 0.5) * level, lowest + higher * rise * rise, (along - 0.5) * level);
    velocity.scaleAndAddToRef(kind.carried, thrown.scaleInPlace(Math.sqrt(velocity.length())));
    thrown.addInPlace(Vector3.UpReadOnly.cross(velocity).scaleInPlace(side * OUTWARD * rise * rise));
    const start = point.scale(1 / unitsPerMeter(this.scene));
    if (this.puffs.length === CAPACITY) this.puffs.shift();
    this.puffs.push({
      kind,
      start,
      velocity: thrown,
      source: velocity,
      alpha,
      random: 1 + (this.thrown++ % 1024),
      age: 0,
    });
  }

  private build(onError: (message: string) => void): void {
    const { scene, cleanup } = this;
    const light = new ScatteredLight(scene, LAMPS);
    const [anchor, parallel] = [new Vector3(), new Vector3()];
    // Puffs pile up, so they keep their colour, where a streak would turn white and faint.
    const level = ToneLevel.create({ knee: 1 });
    const tone = uniform("tone", 1);
    const puff = wire(new SprayBlock(), {
      centre: attribute("position", "Vector3"),
      puff: attribute("normal", Puff),
      axis: attribute("axis", "Vector3"),
      corner: attribute("uv", "Vector2"),
      tone,
      ...uniforms({ anchor, parallel }),
    });
    const position = puff.out("position");
    const lit = { light: light.fromAll(position, puff.out("toEye")), alpha: puff.out("alpha") };
    const color = wire(new ToneBlock(), {
      ...lit,
      tone: puff.out("shaded"),
      ...uniforms({ tint: Color3.White(), level }),
    });
    const prepare = (view: View, subMesh: SubMesh): View | null => {
      // The mesh stays listed while nothing flies, in case the scene's list is frozen.
      if (this.puffs.length === 0) return null;
      light.gather(view, 10, subMesh.getMesh());
      tone.value = TONE * Math.max(light.skyLight.y / (light.ambient.y || 1), LEAST_TONE);
      this.anchor.subtractToRef(view.eye, anchor);
      view.forward.scaleToRef(Number(view.orthographic), parallel);
      return view;
    };
    const paint = wire(new SprayPaintBlock(), { grain: puff.out("grain") });
    const { mesh } = (this.layer = cleanup.own(
      createLayer("spray", scene, { position, color, paint, prepare, defines: () => PILING }, onError),
    ));
    mesh.setVerticesData("position", this.centres, true);
    mesh.setVerticesData("normal", this.shapes, true);
    mesh.setVerticesData("axis", this.axes, true, 3);
    mesh.setVerticesData("uv", Array.from({ length: CAPACITY }, () => CORNERS).flat());
    mesh.setIndices(Array.from({ length: CAPACITY * 3 }, (_, index) => index));
    cleanup.add(joinFrameLoop(scene, { update: () => this.update(mesh) }));
    cleanup.add(() => Object.assign(this, { layer: null, puffs: [] }));
  }

  private update(mesh: Mesh): void {
    const { centres, axes, shapes, anchor, scene } = this;
    if (this.puffs.length === 0) return;
    const { pace, wind } = weatherOf(scene);
    const puffs = (this.puffs = this.puffs.filter(
      (puff) => (puff.age += frameSeconds(scene) * pace) < puff.kind.lifeSeconds,
    ));
    if (puffs.length > 0) anchor.copyFrom(puffs.at(-1)!.start);
    shapes.fill(0);
    puffs.forEach(({ kind, start, velocity, source, alpha, random, age }, index) => {
      const flown = (1 - Math.exp(-kind.drag * age)) / kind.drag;
      const radius = FIRST_RADIUS_M + kind.growth * flown * velocity.y;
      const centre = start
        .subtract(anchor)
        .addInPlace(velocity.scale(flown))
        .addInPlace(wind.scale(age - flown));
      // Clear of the ground, which would cut it.
      centre.y = Math.max(centre.y, start.y - anchor.y + 0.7 * radius);
      // It is drawn out away from the wheel that it left, so that the puffs join into a fan.
      const axis = centre.add(anchor).subtractInPlace(start).subtractInPlace(source.scale(age));
      axis.scaleInPlace(Math.min(kind.stretch, LONGEST_STRETCH_M / axis.length()));
      for (let at = 9 * index; at < 9 * index + 9; at += 3) {
        centre.toArray(centres, at);
        axis.toArray(axes, at);
        Puff.write(shapes, at, {
          radius,
          alpha: alpha * Math.min(1, kind.densest / radius) * (1 - (age / kind.lifeSeconds) ** 2),
          random: kind === PLUME ? -random : random,
        });
      }
    });
    mesh.getVertexBuffer("position")?.updateDirectly(centres, 0);
    mesh.getVertexBuffer("axis")?.updateDirectly(axes, 0);
    mesh.getVertexBuffer("normal")?.updateDirectly(shapes, 0);
  }
}

export const sprayOf = /* @__PURE__ */ perScene((scene) => new Spray(scene));
