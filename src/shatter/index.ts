export { ShatterBehavior, type IShatterBehaviorOptions } from "./shatterBehavior.js";
