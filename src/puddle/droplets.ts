import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { randomAt } from "../core/random.js";
import { unitsPerMeter } from "../core/units.js";
import { attribute, systemValue, uniform, wire } from "../render/graph/nodeGraph.js";
import { GraphMesh } from "../render/graphMesh.js";
import type { WaterLighting } from "../weather/water/waterLighting.js";
import { waterOutputs } from "./blocks/blendBlocks.js";
import { DropletShadeBlock, DropletShape, DropletVertexBlock } from "./blocks/dropletBlocks.js";

const BURSTS = 8;
const DROPS = 14;
const GRAVITY = 9.81;
const LONGEST_FLIGHT = 0.8;
const CORNERS = [-2, -1, 2, -1, 0, 2.5];

/** The puddle that drops are thrown from. */
export interface IDropletSource {
  readonly mesh: AbstractMesh;
  readonly shown: boolean;
  readonly time: number;
  readonly lighting: WaterLighting;
}

interface IBurst {
  puddle: IDropletSource | null;
  readonly point: Vector3;
  birth: number;
  strength: number;
}

/** The few drops that hard steps throw up, for all the puddles of a scene in one mesh. */
export class Droplets {
  public readonly drawn: GraphMesh;

  private readonly bursts = Array.from({ length: BURSTS }, (): IBurst => {
    return { puddle: null, point: new Vector3(), birth: 0, strength: 0 };
  });
  private next = 0;
  private readonly anchor = new Vector3();
  private readonly color = new Color3();
  // For each corner: the drop's position from the anchor, and its `DropletShape`.
  private readonly positions = new Float32Array(BURSTS * DROPS * 9);
  private readonly shapes = new Float32Array(BURSTS * DROPS * 9);

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const anchor = new Vector3();
    const uv = attribute("uv", "Vector2");
    const worldPosition = wire(new DropletVertexBlock("place"), {
      position: attribute("position", "Vector3"),
      shape: attribute("normal", DropletShape),
      uv,
      anchor: uniform("anchor", anchor),
      view: systemValue("View"),
    });
    const graph = waterOutputs(worldPosition, (transmittance) => {
      const shade = wire(new DropletShadeBlock("shade"), { uv, light: uniform("light", this.color), transmittance });
      return { color: shade.out("color"), alpha: shade.out("alpha"), state: shade.out("state") };
    });
    const prepare = (): boolean => {
      this.anchor.subtractToRef(scene.floatingOriginOffset, anchor);
      return true;
    };
    const { mesh, ownMaterial } = (this.drawn = cleanup.own(
      new GraphMesh("puddleDroplets", scene, { graph, prepare, onError }),
    ));
    ownMaterial.alphaMode = Constants.ALPHA_PREMULTIPLIED_PORTERDUFF;
    mesh.isVisible = false;
    mesh.setVerticesData("position", this.positions, true);
    mesh.setVerticesData("normal", this.shapes, true);
    mesh.setVerticesData("uv", Array.from({ length: BURSTS * DROPS }, () => CORNERS).flat());
    mesh.setIndices(Array.from({ length: BURSTS * DROPS * 3 }, (_, index) => index));
  }

  /** Throws drops from a world point, at a time of the puddle's clock. */
  public add(puddle: IDropletSource, point: Vector3, birth: number, strength: number): void {
    const burst = this.bursts[this.next++ % BURSTS];
    burst.puddle = puddle;
    burst.point.copyFrom(point);
    burst.birth = birth;
    burst.strength = Math.min(strength, 3);
    this.anchor.copyFrom(point);
  }

  public update(): void {
    const { bursts } = this;
    const { mesh } = this.drawn;
    let flying = false;
    if (mesh.isVisible) this.shapes.fill(0);
    for (let index = 0; index < BURSTS; index++) {
      const burst = bursts[index];
      const { puddle } = burst;
      if (!puddle) continue;
      const age = puddle.time - burst.birth;
      if (!puddle.shown || age < -1e-6 || age > LONGEST_FLIGHT) {
        burst.puddle = null;
        continue;
      }
      flying = true;
      this.placeBurst(burst, index * DROPS, age);
      puddle.lighting.skyColor.scaleToRef(0.5, this.color).addInPlace(puddle.lighting.falling);
      mesh.layerMask = puddle.mesh.layerMask;
      mesh.renderingGroupId = puddle.mesh.renderingGroupId;
    }
    if (flying || mesh.isVisible) {
      this.color.toGammaSpaceToRef(this.color);
      mesh.getVertexBuffer("position")?.updateDirectly(this.positions, 0);
      mesh.getVertexBuffer("normal")?.updateDirectly(this.shapes, 0);
    }
    mesh.isVisible = flying;
  }

  private placeBurst({ point, strength }: IBurst, first: number, age: number): void {
    const { positions, shapes, anchor } = this;
    const units = unitsPerMeter(this.scene);
    const seed = Math.round((point.x * 37 + point.z * 101) / units);
    const vigour = Math.sqrt(strength);
    for (let drop = 0; drop < Math.min(DROPS, 10 * strength); drop++) {
      const heading = drop * 2.4 + randomAt(seed, drop);
      const rise = (0.8 + 1.3 * randomAt(seed, drop + DROPS)) * vigour;
      const out = (0.06 + (0.25 + 0.8 * randomAt(seed, drop + 2 * DROPS)) * vigour * age) * units;
      const height = (rise - 0.5 * GRAVITY * age) * age * units;
      const radius = height > 0 ? (0.005 + 0.006 * randomAt(seed, drop + 3 * DROPS)) * units : 0;
      for (let at = (first + drop) * 9; at < (first + drop + 1) * 9; at += 3) {
        positions[at] = point.x - anchor.x + Math.cos(heading) * out;
        positions[at + 1] = point.y - anchor.y + height;
        positions[at + 2] = point.z - anchor.z + Math.sin(heading) * out;
        DropletShape.write(shapes, at, { stretch: 1 + 0.8 * Math.abs(rise - GRAVITY * age), radius });
      }
    }
  }
}
