import { Buffer } from "@babylonjs/core/Buffers/buffer.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { frameSeconds, joinFrameLoop } from "../../core/frameLoop.js";
import { perScene } from "../../core/perScene.js";
import { unitsPerMeter } from "../../core/units.js";
import { attribute, uniform, uniforms, wire } from "../../render/graph/nodeGraph.js";
import type { GraphMesh } from "../../render/graphMesh.js";
import type { View } from "../../render/view.js";
import { createLayer } from "../precipitation/layer.js";
import { ToneBlock, ToneLevel } from "../precipitation/lightBlocks.js";
import { ScatteredLight } from "../precipitation/scatteredLight.js";
import { weatherOf } from "../weather.js";
import { SprayBlock, SprayPaintBlock } from "./sprayBlocks.js";
import { SPRAY_SECONDS, SprayFlightBlock, ThrowKind, ThrowSource, ThrowStart } from "./sprayFlightBlock.js";
import { createWetNoise } from "./wetNoise.js";

const CAPACITY = 512;
/** A triangle around the unit circle. */
const CORNERS = [
  [-1.74, -1],
  [1.74, -1],
  [0, 2],
];
const SEEDS = 1024;
/** The offset and the size of what each throw gives its instance. */
const LAYOUT = { start: [0, 4], source: [4, 4], kind: [8, 2] } as const;
const STRIDE = 10;
/** In each throw. */
const DROPLETS = 40;
const LAMPS = 4;
const PILING = { CB_NO_BRIGHTENING: true };
/** Spray takes the sky's true light, not the lifted one of streaks, but no less than a share of that. */
const TONE = 4.4;
const LEAST_TONE = 0.08;

export interface ILaunch {
  /** -1 or 1 for a wheel that throws its spray out to the left or the right, else 0. */
  readonly side: number;
  /** Whether it is a bow wave, which is pushed out low and wide. Otherwise it is a plume, which rises behind. */
  readonly isBow: boolean;
}

interface IThrow extends ILaunch {
  /** In metres. */
  readonly point: Vector3;
  readonly velocity: readonly number[];
  readonly alpha: number;
  readonly seed: number;
  age: number;
}

/** The spray that wheels and runners throw up, for all of a scene in one mesh. */
class Spray {
  private throws: IThrow[] = [];
  private layer: GraphMesh | null = null;
  private holders = 0;
  private thrown = 0;
  private readonly cleanup = new Cleanup();
  private readonly anchor = new Vector3();
  private readonly data = new Float32Array(CAPACITY * STRIDE);

  public constructor(private readonly scene: Scene) {}

  /** Whether wheels should throw fewer and denser puffs, so that there is room for those of all. */
  public get isCrowded(): boolean {
    return this.throws.length > CAPACITY / 2;
  }

  /** Keeps it ready, until the returned function is called. */
  public hold(onError: (message: string) => void): () => void {
    if (this.holders++ === 0) this.build(onError);
    return () => --this.holders === 0 && this.cleanup.run();
  }

  public isReady(): boolean {
    return this.layer?.isReady() ?? true;
  }

  /** Throws a puff of mist and its droplets from a world point, for something that moves at `velocity` m/s. */
  public add(point: Vector3, velocity: Vector3, alpha: number, launch: ILaunch): void {
    if (this.throws.length === CAPACITY) {
      // Bow waves make room first, so that plumes keep their length.
      const oldestBow = this.throws.findIndex((each) => each.isBow);
      if (oldestBow < 0 && launch.isBow) return;
      this.throws.splice(Math.max(oldestBow, 0), 1);
    }
    this.throws.push({
      point: point.scale(1 / unitsPerMeter(this.scene)),
      velocity: [velocity.x, velocity.z],
      ...launch,
      alpha,
      seed: 1 + (this.thrown++ % SEEDS),
      age: 0,
    });
  }

  private build(onError: (message: string) => void): void {
    const { scene, cleanup } = this;
    const light = new ScatteredLight(scene, LAMPS);
    const [anchor, parallel, wind] = [new Vector3(), new Vector3(), new Vector3()];
    // Puffs pile up, so they keep their colour, where a streak would turn white and faint.
    const level = ToneLevel.create({ knee: 1 });
    const tone = uniform("tone", 1);
    const pixel = uniform("pixel", 0);
    const corner = attribute("position", "Vector3");
    const flight = wire(new SprayFlightBlock(), {
      start: attribute("start", ThrowStart),
      source: attribute("source", ThrowSource),
      kind: attribute("kind", ThrowKind),
      corner,
      ...uniforms({ wind }),
    });
    const puff = wire(new SprayBlock(), {
      centre: flight.out("centre"),
      puff: flight.out("puff"),
      axis: flight.out("axis"),
      corner,
      tone,
      pixel,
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
      if (!subMesh.getRenderingMesh().forcedInstanceCount) return null;
      light.gather(view, 10, subMesh.getMesh());
      tone.value = TONE * Math.max(light.skyLight.y / (light.ambient.y || 1), LEAST_TONE);
      this.anchor.subtractToRef(view.eye, anchor);
      view.forward.scaleToRef(Number(view.orthographic), parallel);
      wind.copyFrom(weatherOf(scene).wind);
      pixel.value = view.pixel;
      return view;
    };
    const paint = wire(new SprayPaintBlock(), { grain: puff.out("grain") });
    paint.textures.noise = cleanup.own(createWetNoise(scene, "low"));
    const { mesh } = (this.layer = cleanup.own(
      createLayer("spray", scene, { position, color, paint, prepare, defines: () => PILING }, onError),
    ));
    const parts = Array.from({ length: 1 + DROPLETS }, (_, part) => CORNERS.flatMap((corner) => [...corner, part]));
    mesh.setVerticesData("position", parts.flat());
    mesh.setIndices(Array.from({ length: 3 * parts.length }, (_, index) => index));
    const buffer = cleanup.own(new Buffer(scene.getEngine(), this.data, true, STRIDE, false, true));
    for (const [kind, [offset, size]] of Object.entries(LAYOUT))
      mesh.setVerticesBuffer(buffer.createVertexBuffer(kind, offset, size));
    cleanup.add(joinFrameLoop(scene, { update: () => this.update(mesh, buffer) }));
    cleanup.add(() => Object.assign(this, { layer: null, throws: [] }));
  }

  private update(mesh: Mesh, buffer: Buffer): void {
    const { data, anchor, scene } = this;
    const seconds = frameSeconds(scene) * weatherOf(scene).pace;
    const throws = (this.throws = this.throws.filter(
      (each) => (each.age += seconds) < SPRAY_SECONDS[Number(each.isBow)],
    ));
    mesh.forcedInstanceCount = throws.length;
    if (throws.length === 0) return;
    anchor.copyFrom(throws.at(-1)!.point);
    throws.forEach(({ point, age, seed, velocity, side, isBow, alpha }, index) => {
      ThrowStart.write(data, index * STRIDE + LAYOUT.start[0], { point: point.subtract(anchor), age });
      ThrowSource.write(data, index * STRIDE + LAYOUT.source[0], { velocity, side, alpha });
      ThrowKind.write(data, index * STRIDE + LAYOUT.kind[0], { seed, bow: Number(isBow) });
    });
    buffer.updateDirectly(data, 0, throws.length);
  }
}

export const sprayOf = /* @__PURE__ */ perScene((scene) => new Spray(scene));
