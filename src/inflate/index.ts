export { InflateBehavior, type IInflateBehaviorOptions } from "./inflateBehavior.js";
export { InflateBlock } from "./inflateBlock.js";
export { InflateMaterialPlugin, type IInflateMaterialPluginOptions } from "./inflateMaterialPlugin.js";
