import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cleanup } from "../core/cleanup.js";
import { createUnboundedEffectMesh } from "../core/effectMesh.js";
import { attribute, systemValue, uniform, wire } from "../core/nodeGraph.js";
import { randomAt } from "../core/random.js";
import { unitsPerMeter } from "../core/units.js";
import { DropletPlaceBlock, DropletShadeBlock } from "./dropletBlocks.js";
import { finishGraph } from "./finish.js";
import type { Puddle } from "./puddle.js";

const BURSTS = 8;
const DROPS = 14;
const GRAVITY = 9.81;
const LONGEST_FLIGHT = 0.8;
const CORNERS = [-2, -1, 2, -1, 0, 2.5];

interface IBurst {
  puddle: Puddle | null;
  readonly point: Vector3;
  birth: number;
  strength: number;
}

/** The few drops that hard steps throw up, for all the puddles of a scene in one mesh. */
export class Droplets {
  public readonly mesh: Mesh;

  private readonly bursts = Array.from({ length: BURSTS }, (): IBurst => {
    return { puddle: null, point: new Vector3(), birth: 0, strength: 0 };
  });
  private next = 0;
  private readonly anchor = new Vector3();
  private readonly color = new Color3();
  // For each corner: the drop's place from the anchor, and its vertical stretch and radius as a normal's x and y.
  private readonly places = new Float32Array(BURSTS * DROPS * 9);
  private readonly shapes = new Float32Array(BURSTS * DROPS * 9);

  public constructor(
    private readonly scene: Scene,
    cleanup: Cleanup,
    onError: (message: string) => void,
  ) {
    const mesh = (this.mesh = cleanup.own(createUnboundedEffectMesh("puddleDroplets", scene)));
    mesh.isVisible = false;
    const anchor = new Vector3();
    mesh.onBeforeBindObservable.add(() => this.anchor.subtractToRef(scene.floatingOriginOffset, anchor));
    const uv = attribute("uv", "Vector2");
    const place = wire(new DropletPlaceBlock("place"), {
      position: attribute("position", "Vector3"),
      shape: attribute("normal", "Vector3"),
      uv,
      anchor: uniform("anchor", anchor),
      view: systemValue("View"),
    });
    const material = finishGraph(
      "puddleDroplets",
      scene,
      place,
      (clearness) => {
        const shade = wire(new DropletShadeBlock("shade"), { uv, light: uniform("light", this.color), clearness });
        return { color: shade.out("color"), alpha: shade.out("alpha"), state: shade.out("state") };
      },
      onError,
    );
    mesh.material = cleanup.own(material);
    mesh.setVerticesData("position", this.places, true);
    mesh.setVerticesData("normal", this.shapes, true);
    mesh.setVerticesData("uv", Array.from({ length: BURSTS * DROPS }, () => CORNERS).flat());
    mesh.setIndices(Array.from({ length: BURSTS * DROPS * 3 }, (_, index) => index));
  }

  /** Throws drops from a world point, at a time of the puddle's clock. */
  public add(puddle: Puddle, point: Vector3, birth: number, strength: number): void {
    const burst = this.bursts[this.next++ % BURSTS];
    burst.puddle = puddle;
    burst.point.copyFrom(point);
    burst.birth = birth;
    burst.strength = Math.min(strength, 3);
    this.anchor.copyFrom(point);
  }

  public update(): void {
    const { mesh, bursts } = this;
    let flying = false;
    if (mesh.isVisible) this.shapes.fill(0);
    for (let index = 0; index < BURSTS; index++) {
      const burst = bursts[index];
      const { puddle } = burst;
      if (!puddle) continue;
      const age = puddle.options.time - burst.birth;
      if (!puddle.shown || age < -1e-6 || age > LONGEST_FLIGHT) {
        burst.puddle = null;
        continue;
      }
      flying = true;
      this.placeBurst(burst, index * DROPS, age);
      const { light, sky } = puddle.graph.uniforms;
      this.color.set(light.x + sky.x / 2, light.y + sky.y / 2, light.z + sky.z / 2);
      mesh.layerMask = puddle.mesh.layerMask;
      mesh.renderingGroupId = puddle.mesh.renderingGroupId;
    }
    if (flying || mesh.isVisible) {
      this.color.toGammaSpaceToRef(this.color);
      mesh.getVertexBuffer("position")?.updateDirectly(this.places, 0);
      mesh.getVertexBuffer("normal")?.updateDirectly(this.shapes, 0);
    }
    mesh.isVisible = flying;
  }

  private placeBurst({ point, strength }: IBurst, first: number, age: number): void {
    const { places, shapes, anchor } = this;
    const units = unitsPerMeter(this.scene);
    const seed = Math.round((point.x * 37 + point.z * 101) / units);
    const vigour = Math.sqrt(strength);
    for (let drop = 0; drop < Math.min(DROPS, 10 * strength); drop++) {
      const heading = drop * 2.4 + randomAt(seed, drop);
      const rise = (0.8 + 1.3 * randomAt(seed, drop + DROPS)) * vigour;
      const out = (0.06 + (0.25 + 0.8 * randomAt(seed, drop + 2 * DROPS)) * vigour * age) * units;
      const height = (rise - 0.5 * GRAVITY * age) * age * units;
      for (let at = (first + drop) * 9; at < (first + drop + 1) * 9; at += 3) {
        places[at] = point.x - anchor.x + Math.cos(heading) * out;
        places[at + 1] = point.y - anchor.y + height;
        places[at + 2] = point.z - anchor.z + Math.sin(heading) * out;
        shapes[at] = 1 + 0.8 * Math.abs(rise - GRAVITY * age);
        shapes[at + 1] = height > 0 ? (0.005 + 0.006 * randomAt(seed, drop + 3 * DROPS)) * units : 0;
      }
    }
  }
}
