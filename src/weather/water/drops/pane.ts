import { Matrix, Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { clamp, lerp } from "../../../core/math.js";
import { RunningTotal } from "../../../core/runningTotal.js";
import { unitsPerMeter } from "../../../core/units.js";
import { worldMatrixNow } from "../../../engine/meshes/meshState.js";
import { EyeVelocity } from "../../precipitation/eyeVelocity.js";
import { exposureAt } from "../../shelter/exposure.js";
import { weatherOf, type IRainSource } from "../../weather.js";

/** In m/s: where the air's drag on a drop equals its weight. The drag counts up to a few times that. */
const BALANCE_SPEED = 8;
const MAX_PUSH = 3.5;
const SETTLING_SECONDS = 0.08;
/** How many runs a runner makes in a second, and what each weight of drag adds. */
export const RUNS_PER_SECOND = 0.135;
const BLOWN_RUNS_PER_SECOND = 0.24;
const SLIDE_MM_PER_SECOND = 22;

const SAMPLES = 8;
/** How far from the glass they look up, in metres: past a reveal or a gutter, but not past an awning. */
const STANDOFF = 0.3;
/** The share of drops that eddies bring to a pane in the lee. */
const LEE_SHARE = 0.65;
const DRYING_SECONDS = 15;
/** A pane that is lower than this share of its width is a roof, and has no lee. */
const LEVEL_HEIGHT = 0.15;

/**
 * What the shelter map cannot tell about a pane: the air that streams over it as it moves, and the spray that reaches it
 * out of the rain's straight way. Spray needs open sky overhead, which is sampled along the pane's width.
 */
export class Pane {
  /** The way in which air last streamed over it, in its own space, and that air's drag now, in a drop's weights. */
  public readonly stream = new Vector3();
  public push = 0;
  public runs = 0;
  public slide = 0;
  /** The share of drops at each sample. */
  public readonly spray = new Array<number>(SAMPLES).fill(0);
  /** The mesh's scale, in metres for each of its own units. */
  public readonly scale = new Vector3();

  private readonly motion = new EyeVelocity();
  private readonly velocity = new Vector3();
  private readonly runTotal = new RunningTotal();
  private readonly slideTotal = new RunningTotal();
  private open: number[] = [];
  private turn = 0;
  private hasMoved = false;

  public constructor(public readonly mesh: AbstractMesh) {
    this.measure();
  }

  /** Forgets its past. */
  public reset(): void {
    this.runTotal.reset();
    this.slideTotal.reset();
    this.open = [];
    this.hasMoved = false;
  }

  /** Each frame that it is in view. Only a pane that `looksUp` pays for rays, once it knows its surroundings. */
  public update(time: number, seconds: number, airflow: boolean, wantsSpray: boolean, looksUp: boolean): void {
    const { mesh, velocity, spray } = this;
    const scene = mesh.getScene();
    this.measure();
    const centre = mesh.getBoundingInfo().boundingBox.centerWorld;
    const measured = this.motion.update(centre.scale(1 / unitsPerMeter(scene)), scene.getFrameId(), seconds);
    Vector3.LerpToRef(velocity, measured, 1 - Math.exp(-seconds / SETTLING_SECONDS), velocity);
    const speed = velocity.length() / BALANCE_SPEED;
    const push = (this.push = airflow ? Math.min(speed * speed, MAX_PUSH) : 0);
    // Drops that have slid stay where they are, if this does.
    if (push > 1 || this.slide === 0) {
      Vector3.TransformNormalToRef(velocity, Matrix.Transpose(mesh.getWorldMatrix()), this.stream);
      this.stream.divideInPlace(this.scale).negateInPlace().normalize();
    }
    const blown = Math.max(push - 1, 0);
    this.runs = this.runTotal.at(time, RUNS_PER_SECOND + BLOWN_RUNS_PER_SECOND * blown);
    this.slide = this.slideTotal.at(time, SLIDE_MM_PER_SECOND * blown);

    const { rain, wind } = weatherOf(scene);
    this.hasMoved ||= speed > 0.2;
    const isStirred = this.hasMoved || wind.x !== 0 || wind.z !== 0;
    if (!wantsSpray || !isStirred) this.open = [];
    else if (rain && (looksUp || this.open.length === 0)) this.lookUp(rain);
    for (let sample = 0; sample < SAMPLES; sample++) {
      const share = (this.open[sample] ?? 0) * lerp(LEE_SHARE, 1, clamp(speed, 0, 1));
      // What has driven in out of the rain stays wet for a while.
      spray[sample] = Math.max(share, this.hasMoved ? spray[sample] - seconds / DRYING_SECONDS : 0);
    }
  }

  /** From a place on the mesh, in its scaled units of `millimetres` to the metre, to the number of a sample. */
  public toSample(millimetres: number): Vector4 {
    const { along, low, size } = this.layout();
    const perUnit = SAMPLES / (size[along] || 1);
    const row = [0, 0, 0, -low[along] * perUnit - 0.5];
    row[along] = perUnit / (this.scale.asArray()[along] * millimetres);
    return Vector4.FromArray(row);
  }

  private measure(): void {
    const { m } = worldMatrixNow(this.mesh);
    const meter = unitsPerMeter(this.mesh.getScene());
    this.scale.fromArray([0, 4, 8].map((at) => (Math.hypot(m[at], m[at + 1], m[at + 2]) || 1e-6) / meter));
  }

  /** The mesh's own axes by their part, and its box. */
  private layout(): { up: number; along: number; across: number; low: number[]; size: number[]; metres: number[] } {
    const { minimum, maximum } = this.mesh.getBoundingInfo().boundingBox;
    const { m } = this.mesh.getWorldMatrix();
    const scale = this.scale.asArray();
    const size = maximum.subtract(minimum).asArray();
    const metres = size.map((side, axis) => side * scale[axis]);
    const rise = (axis: number): number => Math.abs(m[4 * axis + 1]) / scale[axis];
    const [up, ...level] = [0, 1, 2].sort((a, b) => rise(b) - rise(a));
    const [along, across] = level.sort((a, b) => metres[b] - metres[a]);
    return { up, along, across, low: minimum.asArray(), size, metres };
  }

  /** Looks at one sample, and at all of them if that has changed. */
  private lookUp(rain: IRainSource): void {
    const { mesh, open } = this;
    const { up, along, across, low, size, metres } = this.layout();
    const straightDown = Object.create(rain, { wind: { value: Vector3.ZeroReadOnly } }) as IRainSource;
    const openAt = (sample: number): number => {
      const isOpen = (side: number): boolean => {
        const point = low.map((start, axis) => start + 0.5 * size[axis]);
        point[along] = low[along] + (size[along] * (sample + 0.5)) / SAMPLES;
        point[across] += side * (0.5 * size[across] + STANDOFF / this.scale.asArray()[across]);
        const place = Vector3.TransformCoordinates(Vector3.FromArray(point), mesh.getWorldMatrix());
        return exposureAt(mesh.getScene(), place, straightDown) > 0;
      };
      return Number(metres[up] > LEVEL_HEIGHT * metres[across] && [1, -1].some(isOpen));
    };
    // A stride that reaches the far end early.
    this.turn = (this.turn + 3) % SAMPLES;
    if (open[this.turn] !== openAt(this.turn)) this.open = this.spray.map((_, sample) => openAt(sample));
  }
}
