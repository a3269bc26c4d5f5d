// Writes assets/ship.glb, the same bytes on every run. With --check, fails instead if the file is stale.
import { writeOrCheck } from "../scripts/generatedFile.js";
import { buildShipAsync } from "./ship/document.js";

writeOrCheck("assets/ship.glb", await buildShipAsync(), "npm run build:ship");
