export type Rgb = [r: number, g: number, b: number];

/** Shares of the picture's width and height, from its top left corner. */
export type Region = [left: number, top: number, right: number, bottom: number];

const WHOLE: Region = [0, 0, 1, 1];

/** A captured frame, with channels from 0 to 255. */
export class Picture {
  public readonly width: number;
  public readonly height: number;
  public readonly data: Uint8ClampedArray;
  private readonly canvas = document.createElement("canvas");

  /** Must be called in the task that drew the frame. */
  public constructor(source: HTMLCanvasElement) {
    this.width = this.canvas.width = source.width;
    this.height = this.canvas.height = source.height;
    const context = this.canvas.getContext("2d", { willReadFrequently: true, alpha: false })!;
    context.drawImage(source, 0, 0);
    this.data = context.getImageData(0, 0, this.width, this.height).data;
  }

  public at(x: number, y: number): Rgb {
    const index = (Math.floor(y) * this.width + Math.floor(x)) * 4;
    return [this.data[index], this.data[index + 1], this.data[index + 2]];
  }

  /** The mean of `measure` over a region: by default, of the brightness. */
  public mean(region = WHOLE, measure = (rgb: Rgb, _x: number, _y: number) => (rgb[0] + rgb[1] + rgb[2]) / 3): number {
    let sum = 0;
    let pixels = 0;
    this.visit(region, (x, y) => {
      sum += measure(this.at(x, y), x, y);
      pixels++;
    });
    return sum / pixels;
  }

  public count(test: (rgb: Rgb, x: number, y: number) => boolean, region = WHOLE): number {
    let pixels = 0;
    this.visit(region, (x, y) => (pixels += Number(test(this.at(x, y), x, y))));
    return pixels;
  }

  /** How many pixels differ from the other picture's by more than `tolerance` in some channel. */
  public countDifferent(other: Picture, tolerance = 0, region = WHOLE): number {
    return this.count((rgb, x, y) => other.at(x, y).some((value, c) => Math.abs(value - rgb[c]) > tolerance), region);
  }

  public toPngBase64(): string {
    return this.canvas.toDataURL("image/png").split(",")[1];
  }

  private visit([left, top, right, bottom]: Region, visitor: (x: number, y: number) => unknown): void {
    for (let y = Math.round(top * this.height); y < Math.round(bottom * this.height); y++) {
      for (let x = Math.round(left * this.width); x < Math.round(right * this.width); x++) visitor(x, y);
    }
  }
}
