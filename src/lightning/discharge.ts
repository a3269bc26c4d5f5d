import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { seededRandom } from "../core/random.js";

/** One discharge of lightning. */
export interface IStrike {
  /** Where the bolt meets the ground, or the middle of a flash inside the clouds: a world point. */
  readonly position: Vector3;
  /** From the camera, in metres. */
  readonly distance: number;
  /** False for a flash inside the clouds. */
  readonly hasBolt: boolean;
}

/** The sound of a strike, as it reaches the camera. */
export interface IThunder extends IStrike {
  /** From 0 to 1, which is a strike beside the camera. */
  readonly loudness: number;
}

/** A strike, with all that is needed to draw it at any moment. */
export interface IDischarge extends IStrike {
  readonly seed: number;
  /** From `position` to where the bolt leaves the cloud, in metres. */
  readonly top: Vector3;
  /** A unit vector from the camera towards the light. */
  readonly direction: Vector3;
  /** The peak of the light, as a light's intensity. */
  readonly power: number;
  /** When each stroke comes, in seconds after the first. */
  readonly strokes: readonly number[];
}

/** Where the viewer is. */
export interface IViewpoint {
  readonly eye: Vector3;
  readonly unitsPerMeter: number;
}

export const SPEED_OF_SOUND = 343;
export const LONGEST_FLASH_SECONDS = 1.6;

const BOLT_SHARE = 0.6;
const GENTLE_LEVEL = 0.16;
const FLASH_SECONDS = 0.9;

/** A strike somewhere in the storm around the viewer, or a bolt on `target`, or a bolt near the bearing `ahead`. */
export function planDischarge(seed: number, view: IViewpoint, target?: Vector3, ahead?: number): IDischarge {
  const { eye, unitsPerMeter } = view;
  const random = seededRandom(seed);
  const hasBolt = random() < BOLT_SHARE || target !== undefined || ahead !== undefined;
  const bearing = ahead === undefined ? random() * 2 * Math.PI : ahead + (random() - 0.5) * 0.6;
  const range = 600 * (ahead === undefined ? 4 : 2) ** random();
  const height = 330 + 0.12 * range;
  const position = target?.clone() ?? new Vector3(Math.sin(bearing), 0, Math.cos(bearing)).scale(range * unitsPerMeter);
  if (!target) {
    const ground = Math.min(0, eye.y - 2 * unitsPerMeter);
    position.addInPlaceFromFloats(eye.x, hasBolt ? ground : eye.y + height * unitsPerMeter, eye.z);
  }
  const offset = position.subtract(eye).scaleInPlace(1 / unitsPerMeter);
  const distance = offset.length();
  // The clouds stay above the viewer, however high that is. A near bolt is a short one, to show more than its foot.
  const rise = hasBolt ? Math.min(height, 25 + 0.8 * distance) + Math.max(0, -offset.y) : 0;
  const top = new Vector3((random() - 0.5) * 0.6, 1, (random() - 0.5) * 0.6).scaleInPlace(rise);
  const direction = offset.add(top.scale(Math.min(1, 0.5 + distance / 1000))).normalize();
  const power = (hasBolt ? 0.9 : 0.5) / (1 + distance / 1500);
  // A third of real flashes have one stroke. The others' are merged into two or three, far enough apart to be seen.
  const strokes = [0];
  const kind = random();
  if (kind > 1 / 3) strokes.push(0.11 + 0.08 * random());
  if (kind > 0.75) strokes.push(0.29 + 0.1 * random());
  return { position, distance, hasBolt, seed: random() * 2 ** 31, top, direction, power, strokes };
}

/** The light of a discharge `age` seconds after it began, as a share of its peak. */
export function brightnessAt(discharge: IDischarge, age: number, gentle: boolean): number {
  if (age < 0 || age >= (gentle ? LONGEST_FLASH_SECONDS : FLASH_SECONDS)) return 0;
  if (gentle) return GENTLE_LEVEL * Math.sin((Math.PI * age) / LONGEST_FLASH_SECONDS) ** 2;
  const { strokes } = discharge;
  let brightness = 0;
  for (let index = 0; index < strokes.length && strokes[index] <= age; index++) {
    const since = age - strokes[index];
    const stroke = 0.75 * Math.exp(-((since / 0.06) ** 2)) + 0.25 * Math.exp(-since / 0.16);
    brightness = Math.max(brightness, index === 0 ? stroke : 0.65 * stroke);
  }
  return brightness * Math.min(1, (FLASH_SECONDS - age) * 4);
}

export function thunderOf({ position, distance, hasBolt }: IStrike): IThunder {
  return { position, distance, hasBolt, loudness: (hasBolt ? 1 : 0.6) / (1 + distance / 800) };
}
