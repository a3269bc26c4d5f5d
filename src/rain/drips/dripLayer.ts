import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Cleanup } from "../../core/cleanup.js";
import { ramp, wrap } from "../../core/math.js";
import { randomAt } from "../../core/random.js";
import { overridesOf } from "../../engine/overrides.js";
import { attribute, constant, uniforms, wire } from "../../render/graph/nodeGraph.js";
import { AfterBlur } from "../../render/overlay/afterBlur.js";
import type { View } from "../../render/view.js";
import { applySlots } from "../../weather/precipitation/layer.js";
import type { Precipitation } from "../../weather/precipitation/precipitation.js";
import type { IRainSettings } from "../rainSettings.js";
import { DRIP_PERIOD_SECONDS, DripBlock, DripPaintBlock, DripState, DROPS_PER_SPOUT } from "./dripBlocks.js";
import type { Runoff } from "./runoff.js";
import { SpoutFinder } from "./spouts.js";
import { EDGES_PER_WAY, LINES, WAYS } from "./spoutShader.js";

const DROPS = LINES * WAYS * EDGES_PER_WAY * DROPS_PER_SPOUT;
const DRIP_ALPHA = 1.15;
const SPLASH_ALPHA = 1.1;
/** A drip is larger than a raindrop, and catches more light. */
const TONE = 1.5;
/** From a camera that has climbed further than this, drips are too small to see. */
const HIGHEST = 0.6;
/** They fade out as the camera comes to move at these m/s, since those from its own vehicle would fall into the cab. */
const TOO_FAST = [8, 13];

/** Water that falls from the edges of whatever shelters. */
export class DripLayer {
  private readonly finder: SpoutFinder;
  private readonly afterBlur: AfterBlur;
  private readonly drip = new DripBlock();
  private readonly state = DripState.create();

  public constructor(
    private readonly precipitation: Precipitation,
    private readonly rain: IRainSettings,
    private readonly runoff: Runoff,
    cleanup: Cleanup,
  ) {
    const { drip, state } = this;
    const { scene, shelter, lens, scale } = precipitation;
    wire(drip, { slot: attribute("slot", "Float"), ...uniforms({ state, lens, scale }), ...shelter.dryVolumeInputs() });
    const position = drip.out("corner");
    const { mesh } = precipitation.addLayer("rainDrips", {
      position,
      color: precipitation.shade(position, drip.out("toEye"), constant("tone", TONE), drip.out("alpha")),
      paint: wire(new DripPaintBlock(), { sprite: drip.out("sprite"), grain: drip.out("grain") }),
      prepare: (view, subMesh) => this.prepare(view, subMesh),
    });
    applySlots(mesh, DROPS);
    this.afterBlur = new AfterBlur(mesh, cleanup);
    this.finder = new SpoutFinder(scene, shelter, cleanup);
    precipitation.afterShelter((cameras) => this.finder.update(cameras.filter((camera) => this.dripsFor(camera))));
  }

  public isReady(): boolean {
    return [this.finder.isReady(), this.afterBlur.isReady()].every(Boolean);
  }

  private dripsFor(camera: Camera): boolean {
    const { rain, precipitation } = this;
    if (!rain.drips || !rain.shelter || !precipitation.fallsFor(camera)) return false;
    return precipitation.shelter.focusOf(camera).farAbove < HIGHEST;
  }

  private prepare(view: View, subMesh: SubMesh): boolean {
    const { rain } = this;
    const spouts = this.finder.of(view.camera);
    if (!spouts) return false;
    const { x, z } = this.precipitation.motion.breeze;
    const shown =
      rain.opacity * (1 - ramp(TOO_FAST, this.precipitation.eyeVelocityToRef(view, new Vector3()).length()));
    if (shown === 0) return false;
    this.state.set({
      origin: view.toMetres(spouts.origin, new Vector3()),
      cellMetres: spouts.cell / view.unitsPerMeter,
      first: spouts.first.asArray(),
      salt: Math.floor(randomAt(rain.seed, 2) * 2 ** 16),
      time: wrap(rain.time, DRIP_PERIOD_SECONDS),
      wind: [x, z],
      flow: this.runoff.flowAt(rain.rate) * (1 - this.precipitation.focus.farAbove / HIGHEST),
      opacity: shown * DRIP_ALPHA,
      splashOpacity: rain.splashes ? shown * SPLASH_ALPHA : 0,
    });
    this.drip.textures.spouts = spouts.texture;
    overridesOf(this.precipitation.scene).set(subMesh, "verticesCount", 3 * DROPS);
    return true;
  }
}
