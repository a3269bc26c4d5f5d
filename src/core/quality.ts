/** How much an effect may cost. `"low"` is for a Celeron laptop or a phone. */
export type Quality = "low" | "medium" | "high";
