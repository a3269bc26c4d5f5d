import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
// `EngineInstrumentation` calls into these two without loading them.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.timeQuery.js";
import "@babylonjs/core/Engines/Extensions/engine.query.js";
import { EngineInstrumentation } from "@babylonjs/core/Instrumentation/engineInstrumentation.js";

// TypeScript's DOM library has WebGPU's types but not its constants.
declare const GPUBufferUsage: Record<"QUERY_RESOLVE" | "COPY_SRC" | "COPY_DST" | "MAP_READ", number>;
declare const GPUMapMode: { READ: number };

/** Times a frame on the GPU. */
export interface IGpuTimer {
  /** Ends the frame that the scene has just drawn. */
  endFrame(): void;
  /** That frame's time in ms, once the GPU has finished it. */
  readAsync(): Promise<number>;
}

export function createWebGlTimer(engine: AbstractEngine): IGpuTimer {
  const instruments = new EngineInstrumentation(engine);
  instruments.captureGPUFrameTime = true;
  return {
    endFrame: () => engine.endFrame(),
    // A query's result arrives in a later task and is collected at the end of a later frame, here an empty one.
    readAsync: async (): Promise<number> => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      engine.endFrame();
      return instruments.gpuFrameTimeCounter.current / 1e6;
    },
  };
}

/** Babylon's own counter needs a call that WebGPU has dropped. This puts an empty, timed pass either side of the frame. */
export function createWebGpuTimer(engine: AbstractEngine, device: GPUDevice): IGpuTimer {
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const submit = (record: (encoder: GPUCommandEncoder) => void): void => {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  };
  const stamp = (endOfPassWriteIndex: number): void =>
    submit((encoder) => encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex } }).end());
  return {
    // The engine submits its passes as the frame ends.
    endFrame: (): void => {
      stamp(0);
      engine.endFrame();
      stamp(1);
    },
    readAsync: async (): Promise<number> => {
      submit((encoder) => {
        encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
      });
      await readable.mapAsync(GPUMapMode.READ);
      const [start, end] = new BigInt64Array(readable.getMappedRange());
      readable.unmap();
      return Number(end - start) / 1e6;
    },
  };
}
