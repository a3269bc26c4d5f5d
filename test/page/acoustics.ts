/** Measures of recorded sound, which share no code with its synthesis. */
export const SAMPLE_RATE = 48_000;
export const OCTAVES = [125, 250, 500, 1000, 2000, 4000, 8000];

export const decibels = (power: number): number => 10 * Math.log10(power + 1e-20);

/** The power in each of the first half of the bins of a Hann window of `size` samples. */
export function spectrumAt(samples: Float32Array, start: number, size: number): Float64Array {
  const [real, imaginary] = [new Float64Array(size), new Float64Array(size)];
  for (let index = 0, reversed = 0; index < size; index++) {
    real[reversed] = samples[start + index] * (1 - Math.cos((2 * Math.PI * index) / size));
    let bit = size >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed |= bit;
  }
  for (let half = 1; half < size; half *= 2) {
    for (let step = 0; step < half; step++) {
      const [cos, sin] = [Math.cos((Math.PI * step) / half), -Math.sin((Math.PI * step) / half)];
      for (let even = step; even < size; even += 2 * half) {
        const odd = even + half;
        const x = real[odd] * cos - imaginary[odd] * sin;
        const y = real[odd] * sin + imaginary[odd] * cos;
        real[odd] = real[even] - x;
        imaginary[odd] = imaginary[even] - y;
        real[even] += x;
        imaginary[even] += y;
      }
    }
  }
  return real.slice(0, size / 2).map((x, bin) => (x * x + imaginary[bin] ** 2) / (0.75 * size * size));
}

/** The samples above `hertz`: a fourth-order Butterworth high-pass. */
function above(samples: Float32Array, hertz: number): Float32Array {
  const angle = (2 * Math.PI * hertz) / SAMPLE_RATE;
  const cos = Math.cos(angle);
  for (const q of [0.5412, 1.3066]) {
    const alpha = Math.sin(angle) / (2 * q);
    let [x1, x2, y1, y2] = [samples[0], samples[0], 0, 0];
    samples = samples.map((x) => {
      const y = (((1 + cos) / 2) * (x - 2 * x1 + x2) + 2 * cos * y1 - (1 - alpha) * y2) / (1 + alpha);
      x2 = x1;
      x1 = x;
      y2 = y1;
      return (y1 = y);
    });
  }
  return samples;
}

function mean(samples: Float32Array, of: (sample: number, index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < samples.length; index++) sum += of(samples[index], index);
  return sum / samples.length;
}

export class Recording {
  public constructor(
    public readonly left: Float32Array,
    public readonly right: Float32Array,
  ) {}

  public get seconds(): number {
    return this.left.length / SAMPLE_RATE;
  }

  /** The RMS in dB. */
  public get level(): number {
    return decibels(mean(this.left, (x, index) => (x * x + this.right[index] ** 2) / 2));
  }

  public get peak(): number {
    return this.left.reduce((peak, x, index) => Math.max(peak, Math.abs(x), Math.abs(this.right[index])), 0);
  }

  /** How many dB louder the right is. */
  public get balance(): number {
    return decibels(mean(this.right, (x) => x * x)) - decibels(mean(this.left, (x) => x * x));
  }

  public get correlation(): number {
    const [left, right] = [this.left, this.right].map((samples) => mean(samples, (x) => x * x));
    return mean(this.left, (x, index) => x * this.right[index]) / Math.sqrt(left * right);
  }

  /** Of the left channel above 1 kHz. Noise has 3. */
  public get kurtosis(): number {
    const high = above(this.left, 1000);
    return mean(high, (x) => x ** 4) / mean(high, (x) => x * x) ** 2;
  }

  /** The share of the power in each of `OCTAVES`, in dB. */
  public get octaves(): number[] {
    const size = 4096;
    const powers = OCTAVES.map(() => 0);
    let total = 0;
    for (let start = 0; start + size <= this.left.length; start += size / 2) {
      spectrumAt(this.left, start, size).forEach((power, bin) => {
        const octave = Math.round(Math.log2((bin * SAMPLE_RATE) / size / OCTAVES[0]));
        if (octave >= 0 && octave < OCTAVES.length) powers[octave] += power;
        total += power;
      });
    }
    return powers.map((power) => decibels(power / total));
  }

  /** The time of the first sample that is not all but silent. */
  public get onset(): number {
    return this.left.findIndex((x, index) => Math.abs(x) + Math.abs(this.right[index]) > 1e-4) / SAMPLE_RATE;
  }

  /** The highest correlation of the loudness above 1 kHz, in 5 ms steps, with itself 0.5 to 10 s later. */
  public get repetition(): number {
    const levels = Float32Array.from(this.above(1000).levels(0.005));
    const average = mean(levels, (x) => x);
    const changes = levels.map((x) => x - average);
    let highest = 0;
    for (let lag = 100; lag <= 2000; lag++) {
      highest = Math.max(highest, new Recording(changes.subarray(lag), changes.subarray(0, -lag)).correlation);
    }
    return highest;
  }

  public between(from: number, to = this.seconds): Recording {
    const [start, end] = [from, to].map((seconds) => Math.round(seconds * SAMPLE_RATE));
    return new Recording(this.left.subarray(start, end), this.right.subarray(start, end));
  }

  public above(hertz: number): Recording {
    return new Recording(above(this.left, hertz), above(this.right, hertz));
  }

  /** The level of each stretch of that many seconds. */
  public levels(seconds: number): number[] {
    const count = Math.floor(this.seconds / seconds);
    return Array.from({ length: count }, (_, index) => this.between(index * seconds, (index + 1) * seconds).level);
  }
}
