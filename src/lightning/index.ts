export type { IStrike, IThunder } from "./discharge.js";
export { Lightning, type ILightningOptions } from "./lightning.js";
