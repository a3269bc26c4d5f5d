import { registerInflateClasses } from "./inflate/register.js";
import { registerLightningClasses } from "./lightning/register.js";
import { registerPuddleClasses } from "./puddle/register.js";
import { registerRainClasses } from "./rain/register.js";
import { registerStormClasses } from "./storm/register.js";
import { registerWetClasses } from "./wet/register.js";

/**
 * Registers every material plugin and node block with Babylon. Each does so itself when it is first constructed, so
 * this is only needed before parsing a saved scene, material or node graph that holds one.
 */
export function registerCloudburst(): void {
  registerInflateClasses();
  registerLightningClasses();
  registerPuddleClasses();
  registerRainClasses();
  registerStormClasses();
  registerWetClasses();
}
