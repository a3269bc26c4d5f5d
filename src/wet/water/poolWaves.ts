import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IShaderChunk } from "../../render/shader/shaderChunk.js";
import { waveChunk, waveFade, waveOf } from "../../weather/water/waveShader.js";

export const MAX_POOL_WAVES = 12;
/** A wave that starts within this many metres and seconds of a stronger one adds nothing. */
const CROWDED = { metres: 0.22, seconds: 0.25 };

/** `cbPoolWaves`: the slope of the waves in pools. Each column of the matrices is a `Wave`, about the eye. */
export const poolWavesChunk: IShaderChunk = {
  name: "poolWaves",
  needs: [waveChunk],
  uniforms: { cbWetWaves0: "Matrix", cbWetWaves1: "Matrix", cbWetWaves2: "Matrix" },
  constants: {
    /** Waves lengthen where pixels are larger than this, and fade from four times that. Crossing ones level off. */
    PIXEL_M: 0.03,
    WAVE_LIMIT: 6,
  },
  glsl: /* glsl */ `
vec2 cbPoolWaves(vec2 point, float pixel, int count) {
  vec2 slope = vec2(0.0);
  int index = 0;
  do {
    vec4 later = index < 8 ? cbWetWaves1[index & 3] : cbWetWaves2[index & 3];
    CbWave wave = cbUnpackWave(index < 4 ? cbWetWaves0[index & 3] : later);
    slope += cbWaveSlope(cbWaveBand(wave, clamp(pixel / PIXEL_M, 1.0, 3.0)), point - wave.centre);
  } while (++index < count);
  return slope * inversesqrt(1.0 + WAVE_LIMIT * dot(slope, slope)) * clamp(2.0 - pixel / (4.0 * PIXEL_M), 0.0, 1.0);
}`,
  wgsl: /* wgsl */ `
fn cbPoolWaves(point: vec2f, pixel: f32, count: i32) -> vec2f {
  var slope = vec2f(0.0);
  var index = 0;
  loop {
    let later = select(cbWetWaves2[index & 3], cbWetWaves1[index & 3], index < 8);
    let wave = cbUnpackWave(select(later, cbWetWaves0[index & 3], index < 4));
    slope += cbWaveSlope(cbWaveBand(wave, clamp(pixel / PIXEL_M, 1.0, 3.0)), point - wave.centre);
    index += 1;
    if (index >= count) { break; }
  }
  return slope * inverseSqrt(1.0 + WAVE_LIMIT * dot(slope, slope)) * saturate(2.0 - pixel / (4.0 * PIXEL_M));
}`,
};

/** The waves in the pools of one `WetSurfaces`. Past the limit, a new one takes the place of the faintest. */
export class PoolWaves {
  public readonly matrices = [Matrix.Zero(), Matrix.Zero(), Matrix.Zero()];

  private waves: { x: number; z: number; birth: number; height: number; life: number }[] = [];

  /** At a point in metres. */
  public add(x: number, z: number, time: number, strength: number): void {
    const wave = { x, z, birth: time, ...waveOf(strength) };
    const crowds = (other: typeof wave): boolean =>
      other.height >= wave.height &&
      time - other.birth < CROWDED.seconds &&
      Math.hypot(other.x - x, other.z - z) < CROWDED.metres;
    if (this.waves.some(crowds)) return;
    const left = ({ birth, height, life }: typeof wave): number =>
      (height * waveFade(time - birth, life)) / (1 + 3 * (time - birth));
    this.waves = [wave, ...this.waves.sort((first, second) => left(second) - left(first))].slice(0, MAX_POOL_WAVES);
  }

  /** Forgets the waves that are over, sets `matrices` for an eye in metres, and returns how many are left. */
  public prepare(eye: Vector3, time: number): number {
    this.waves = this.waves.filter(({ birth, life }) => time >= birth && time - birth < life);
    this.waves.forEach(({ x, z, birth, height, life }, index) =>
      this.matrices[index >> 2].setRowFromFloats(
        index & 3,
        x - eye.x,
        z - eye.z,
        time - birth,
        height * waveFade(time - birth, life),
      ),
    );
    return this.waves.length;
  }
}
