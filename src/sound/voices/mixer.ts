import { createFilter, createGain, createPanner, Fader, FADE_LENGTH, Glide, playable, QUICK } from "./nodes.js";

/** The time constant of walking through a door, and of turning one's head. */
export const SHELTER_GLIDE = 0.25;
const TURN_GLIDE = 0.05;

/** What a wall lets through: its gain, and a low-pass so damped that it falls by 6 dB an octave from 1.2 kHz. */
const WALL_GAIN = 0.3;
const WALL_HERTZ = 3500;
const WALL_Q = 0.3;
/** A cabin's are those of a wall, but an octave lower. */
const CABIN_HERTZ = 1700;
const OPEN_HERTZ = 20_000;
const WIDEST_PAN = 0.8;

/** The compressor adds a gain that follows from its threshold and ratio, which the trim takes off again. */
const LIMIT_DB = -6;
const LIMIT_RATIO = 20;
const LIMIT_TRIM = 10 ** ((0.6 * LIMIT_DB * (1 - 1 / LIMIT_RATIO)) / 20);
/** What gets past it is left as it is up to the knee, and bent to stay under the ceiling. */
const KNEE = 0.7;
const CEILING = 0.97;
const SHAPER_RANGE = 4;

/** The way from the sounds to the output: through the shelter, the volume and a limiter. */
export class Mixer {
  /** For what is out in the weather, for what is at the listener's feet, and for what is heard as it is. */
  public readonly outside: AudioNode;
  public readonly underfoot: AudioNode;
  public readonly inside: AudioNode;

  private readonly last: Fader;
  private readonly volume: Fader;
  private readonly direct: Fader;
  private readonly muffled: Fader;
  private readonly pan: Glide;
  private readonly wall: Glide;
  private readonly floor: Glide;

  public constructor(output: AudioNode) {
    const { context } = output;
    this.last = new Fader(output, QUICK);
    this.volume = new Fader(createLimiter(this.last.input), 2 * QUICK);
    const inside = (this.inside = this.volume.input);
    // A filter that is given another number of channels starts afresh, with a click.
    const floor = inStereo(createFilter(inside, "lowpass", OPEN_HERTZ, 0.6));
    const wall = inStereo(createFilter(inside, "lowpass", WALL_HERTZ, WALL_Q));
    const panner = inStereo(createPanner(inside, 0));
    inStereo(inside);
    this.direct = new Fader(panner, SHELTER_GLIDE);
    this.muffled = new Fader(wall, SHELTER_GLIDE);
    this.outside = createGain(this.direct.input, 1);
    this.outside.connect(this.muffled.input);
    this.underfoot = floor;
    this.pan = new Glide(context, panner.pan, 0, TURN_GLIDE);
    this.wall = new Glide(context, wall.frequency, wall.frequency.value, SHELTER_GLIDE);
    this.floor = new Glide(context, floor.frequency, floor.frequency.value, SHELTER_GLIDE);
  }

  /** `side` is where the opening is, from -1 (left) to 1. With `atOnce`, the shelter does not glide into place. */
  public play(volume: number, openness: number, side: number, inCabin: boolean, atOnce: boolean): void {
    const seconds = atOnce ? QUICK : SHELTER_GLIDE;
    this.last.to(1);
    this.volume.to(volume);
    this.direct.to(Math.sqrt(openness), seconds);
    this.muffled.to(WALL_GAIN * (1 - Math.sqrt(openness)), seconds);
    this.pan.to(WIDEST_PAN * side);
    this.wall.to(inCabin ? CABIN_HERTZ : WALL_HERTZ, seconds);
    this.floor.to(playable(this.inside.context, inCabin ? CABIN_HERTZ : OPEN_HERTZ), seconds);
  }

  public stop(): void {
    this.last.to(0);
  }

  /** Leaves the output once the fade is over, by the context's own clock. */
  public dispose(): void {
    const { input } = this.last;
    if (input.context.state === "closed") return input.disconnect();
    const timer = input.context.createConstantSource();
    timer.offset.value = 0;
    timer.connect(input);
    timer.addEventListener("ended", () => [timer, input].forEach((node) => node.disconnect()), { once: true });
    timer.start();
    // A browser lets go of a fading voice only if it is still being heard when it ends.
    timer.stop(input.context.currentTime + FADE_LENGTH * SHELTER_GLIDE);
    this.stop();
  }
}

function inStereo<T extends AudioNode>(node: T): T {
  node.channelCountMode = "explicit";
  return node;
}

function createLimiter(output: AudioNode): AudioNode {
  const shaper = output.context.createWaveShaper();
  shaper.curve = Float32Array.from({ length: 1025 }, (_, index) => {
    const input = SHAPER_RANGE * (index / 512 - 1);
    const over = Math.abs(input) - KNEE;
    return over <= 0 ? input : Math.sign(input) * (KNEE + (CEILING - KNEE) * Math.tanh(over / (CEILING - KNEE)));
  });
  shaper.connect(output);
  const compressor = output.context.createDynamicsCompressor();
  compressor.threshold.value = LIMIT_DB;
  compressor.ratio.value = LIMIT_RATIO;
  compressor.knee.value = 0;
  compressor.connect(createGain(shaper, LIMIT_TRIM / SHAPER_RANGE));
  return compressor;
}
