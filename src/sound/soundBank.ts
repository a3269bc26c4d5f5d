import { seededRandom } from "../core/random.js";
import { createNoise, type IClip, type Steps } from "./synthesis/clip.js";
import { GROUND_LAYERS, ROOF_LAYERS, synthesizeRain } from "./synthesis/rain.js";
import { synthesizeSlap, synthesizeSplash } from "./synthesis/steps.js";
import { synthesizeCrackle, synthesizeRumble } from "./synthesis/thunder.js";

/** All that is synthesised ahead. Variety comes from how it is played. */
export interface ISoundBank {
  /** One loop for each of `GROUND_LAYERS`, and of `ROOF_LAYERS`. */
  readonly ground: readonly AudioBuffer[];
  readonly roof: readonly AudioBuffer[];
  readonly rumble: AudioBuffer;
  readonly crackle: AudioBuffer;
  /** Noise, for the wind and for tyres to be filtered out of. */
  readonly air: AudioBuffer;
  readonly slaps: readonly AudioBuffer[];
  readonly splashes: readonly AudioBuffer[];
}

const KINDS_OF_STEP = 4;
const SLICE_MS = 2;

function* synthesizeBank(context: BaseAudioContext): Steps<ISoundBank> {
  const random = seededRandom(1);
  function* load(...jobs: Steps<IClip>[]): Steps<AudioBuffer[]> {
    const buffers = [];
    for (const job of jobs) {
      const { rate, channels } = yield* job;
      const buffer = context.createBuffer(channels.length, channels[0].length, rate);
      for (const [index, samples] of channels.entries()) yield buffer.copyToChannel(samples, index);
      buffers.push(buffer);
    }
    return buffers;
  }
  const [rumble, crackle, air] = yield* load(
    synthesizeRumble(random),
    synthesizeCrackle(random),
    createNoise(3, 48_000, { highPass: [60], lowPass: [1500] }, random),
  );
  return {
    rumble,
    crackle,
    air,
    ground: yield* load(...GROUND_LAYERS.map((layer) => synthesizeRain(layer, random))),
    roof: yield* load(...ROOF_LAYERS.map((layer) => synthesizeRain(layer, random))),
    slaps: yield* load(...Array.from({ length: KINDS_OF_STEP }, () => synthesizeSlap(random))),
    splashes: yield* load(...Array.from({ length: KINDS_OF_STEP }, () => synthesizeSplash(random))),
  };
}

/** Makes the bank in short slices between frames, so that no frame is late for it. */
export class BankBuilder {
  public bank: ISoundBank | null = null;

  private readonly steps: Steps<ISoundBank>;
  private timer: ReturnType<typeof setTimeout> | undefined;

  public constructor(context: BaseAudioContext) {
    this.steps = synthesizeBank(context);
    this.workLater();
  }

  /** Goes on for that long, or until it is done. */
  public work(milliseconds: number): void {
    const end = performance.now() + milliseconds;
    while (!this.bank && performance.now() < end) this.bank = this.steps.next().value ?? null;
  }

  public dispose(): void {
    clearTimeout(this.timer);
  }

  private workLater(): void {
    this.timer = setTimeout(() => {
      this.work(SLICE_MS);
      if (!this.bank) this.workLater();
    });
  }
}
