import type { IDemoScene } from "../app/demoScene.js";
import { createOrbitCamera } from "../shared/camera.js";
import { loadShipAsync, SHIP_STANDING_HEIGHT } from "../shared/ship.js";
import { Exhibit } from "./exhibit.js";
import { createStudio } from "./studio.js";

export const pop: IDemoScene = {
  title: "Pop",
  hint: "Click to pop. Hold ↑ or ↓ to scrub the shattering.",
  async createAsync(context) {
    const { scene } = context;
    const camera = createOrbitCamera(scene, [3, 3.4, -11], [0.4, 1.7, 0]);
    createStudio(scene, "fair");
    const ship = await loadShipAsync(scene);
    ship.position.y = SHIP_STANDING_HEIGHT;
    ship.rotation.y = -2.5;
    await new Exhibit(context, ship, camera).prepareAsync();
  },
};
