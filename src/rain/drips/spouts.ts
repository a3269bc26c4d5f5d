import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../../core/cleanup.js";
import { wrap } from "../../core/math.js";
import { rigRootOf, screenRayOf } from "../../engine/cameras.js";
import { bindTexture } from "../../render/shader/bindTexture.js";
import { FullPass } from "../../render/shader/fullPass.js";
import type { ShelterReader } from "../../weather/shelter/shelterReader.js";
import { EDGES_PER_WAY, LINE_CELLS, LINES, spoutShader, WAYS } from "./spoutShader.js";

/** The spouts are sought again once the camera has taken their middle this many cells on. */
const SLACK_CELLS = 8;
/** That middle lies this many cells ahead of the eye. */
const LEAD_CELLS = 0.27 * LINES * LINE_CELLS;

/** The spouts around one camera. */
export interface ISpouts {
  readonly texture: RenderTargetTexture;
  /** What their places are measured from, and in what: both in scene units. */
  readonly origin: Vector3;
  cell: number;
  /** That origin in the world's lattice of spouts. */
  readonly first: Vector2;
  /** The map that they were found in. */
  version: number;
}

/** For each camera, the spots from which water drips. They are sought only when its shelter map has changed. */
export class SpoutFinder {
  private readonly pass: FullPass;
  private readonly found = new Map<Camera, ISpouts>();

  public constructor(
    private readonly scene: Scene,
    private readonly shelter: ShelterReader,
    cleanup: Cleanup,
  ) {
    this.pass = new FullPass(scene, spoutShader, cleanup);
    cleanup.add(() => this.update([]));
    cleanup.observe(scene.getEngine().onContextRestoredObservable, () => this.update([]));
  }

  public isReady(): boolean {
    return this.pass.isReady();
  }

  public of(camera: Camera): ISpouts | undefined {
    return this.found.get(rigRootOf(camera));
  }

  /** Brings those of these cameras up to date, and frees all others. */
  public update(cameras: readonly Camera[]): void {
    for (const [camera, { texture }] of this.found) {
      if (cameras.includes(camera)) continue;
      texture.dispose();
      this.found.delete(camera);
    }
    if (this.isReady()) for (const camera of cameras) this.seek(camera);
  }

  private seek(camera: Camera): void {
    const { shelter } = this;
    const { frame } = shelter;
    shelter.prepare(camera, camera.globalPosition);
    if (!shelter.map) return;
    const spouts = this.found.get(camera) ?? this.create();
    this.found.set(camera, spouts);
    const cell = 1 / frame.get("cellsPerUnit");
    const { direction } = screenRayOf(camera, 0, 0);
    const middle = new Vector3(direction.x, 0, direction.z).scale(LEAD_CELLS * cell).addInPlace(camera.globalPosition);
    if (spouts.version === shelter.mapVersion && Vector3.Distance(middle, spouts.origin) < SLACK_CELLS * cell) return;
    Object.assign(spouts, { version: shelter.mapVersion, cell });
    const lane = LINE_CELLS * cell;
    const { x, y, z } = middle;
    const [column, row] = [Math.round(x / lane), Math.round(z / lane)];
    spouts.first.set(wrap(column, 1024), wrap(row, 1024));
    shelter.prepare(camera, spouts.origin.set(column * lane, y, row * lane));
    this.pass.draw(spouts.texture.renderTarget!, (effect) => {
      effect.setMatrix("frame", frame.value);
      effect.setVector2("first", spouts.first);
      bindTexture(effect, "shelter", shelter.map);
    });
  }

  private create(): ISpouts {
    const texture = new RenderTargetTexture(
      "cloudburstSpouts",
      { width: LINES, height: WAYS * EDGES_PER_WAY },
      this.scene,
      {
        generateDepthBuffer: false,
        type: Constants.TEXTURETYPE_FLOAT,
        samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
      },
    );
    return { texture, origin: new Vector3(), cell: 1, first: new Vector2(), version: NaN };
  }
}
