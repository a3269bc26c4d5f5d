/** A step in a gain is a click, so nothing changes faster than this time constant, in seconds. */
export const QUICK = 0.02;
/** After this many time constants a fade has fallen by 70 dB. */
export const FADE_LENGTH = 8;

/** A parameter that glides to each new value. Small changes are passed over, to keep its timeline short. */
export class Glide {
  private target: number;

  public constructor(
    private readonly context: BaseAudioContext,
    private readonly parameter: AudioParam,
    value: number,
    private readonly seconds: number,
  ) {
    parameter.value = this.target = value;
  }

  public to(value: number, seconds = this.seconds): void {
    if (Math.abs(value - this.target) <= 0.01 * Math.abs(value)) return;
    this.parameter.setTargetAtTime((this.target = value), this.context.currentTime, seconds);
  }
}

/** A gain that glides, playing into `output`. It starts at 0. */
export class Fader extends Glide {
  public readonly input: GainNode;

  public constructor(output: AudioNode, seconds: number) {
    const input = createGain(output, 0);
    super(output.context, input.gain, 0, seconds);
    this.input = input;
  }
}

// Each of these makes a node that plays into `output`, so that a chain is built from its end.

export function createGain(output: AudioNode, gain: number): GainNode {
  const node = output.context.createGain();
  node.gain.value = gain;
  node.connect(output);
  return node;
}

export function createPanner(output: AudioNode, pan: number): StereoPannerNode {
  const node = output.context.createStereoPanner();
  node.pan.value = pan;
  node.connect(output);
  return node;
}

export function createFilter(output: AudioNode, type: BiquadFilterType, hertz: number, q: number): BiquadFilterNode {
  const node = output.context.createBiquadFilter();
  node.type = type;
  node.frequency.value = playable(output.context, hertz);
  // Web Audio takes the Q of a low-pass in dB.
  node.Q.value = type === "lowpass" ? 20 * Math.log10(q) : q;
  node.connect(output);
  return node;
}

/** That frequency, or the highest that the context has. */
export function playable(context: BaseAudioContext, hertz: number): number {
  return Math.min(hertz, 0.49 * context.sampleRate);
}
