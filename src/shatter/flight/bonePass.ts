import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "../../core/cleanup.js";
import { joinFrameLoop } from "../../core/frameLoop.js";
import { perScene } from "../../core/perScene.js";
import { FullPass } from "../../render/shader/fullPass.js";
import type { ShardSet } from "../shardSet.js";
import { boneRowsShader, boneShader } from "./boneShader.js";
import { BoneSheet } from "./boneSheet.js";

/** Draws the matrices of the bones of all a scene's shards, once all its bursts have said where they are. */
export class BonePass {
  private pass: FullPass | null = null;
  private holders = 0;
  private readonly cleanup = new Cleanup();
  /** Each sheet, and whether copies may join it. */
  private readonly sheets = new Map<BoneSheet, boolean>();
  private readonly moves: (() => void)[] = [];
  private lastShared: BoneSheet | null = null;
  private hasNewMembers = false;

  public constructor(private readonly scene: Scene) {}

  /** Keeps the pass until the returned function is called. */
  public hold(): () => void {
    const { scene, cleanup, sheets } = this;
    if (this.holders++ === 0) {
      cleanup.add(() => (this.pass = null));
      cleanup.add(joinFrameLoop(scene, { update: () => this.draw() }));
      cleanup.observe(scene.getEngine().onContextRestoredObservable, () => {
        for (const sheet of sheets.keys()) sheet.invalidate();
      });
    }
    return () => --this.holders === 0 && cleanup.run();
  }

  public isReady(): boolean {
    return this.compile().isReady();
  }

  /** A sheet with room for one more mesh, which the caller has to leave. */
  public joinSheet(set: ShardSet, isShared: boolean): BoneSheet {
    this.hasNewMembers = true;
    if (isShared && this.lastShared?.set === set && this.lastShared.join()) return this.lastShared;
    for (const [sheet, isOpen] of isShared ? this.sheets : []) {
      if (isOpen && sheet.set === set && sheet.join()) return (this.lastShared = sheet);
    }
    const sheet: BoneSheet = new BoneSheet(this.scene, set, isShared, () => {
      this.sheets.delete(sheet);
      this.lastShared = null;
    });
    this.sheets.set(sheet, isShared);
    sheet.join();
    return sheet;
  }

  /** Has `move` called in this frame, before the bones are drawn. */
  public drawAfter(move: () => void): void {
    this.moves.push(move);
  }

  /** Not at the first attach: while a shader compiles, each further attach would poll it and set a timer to wait for it. */
  private compile(): FullPass {
    return (this.pass ??= new FullPass(this.scene, boneShader, this.cleanup, boneRowsShader));
  }

  private draw(): void {
    const pass = this.compile();
    // Ahead of the frame in which they break.
    if (this.hasNewMembers) for (const sheet of this.sheets.keys()) sheet.fitMembers();
    this.hasNewMembers = false;
    const moves = this.moves.splice(0);
    for (const move of moves) move();
    if (moves.length > 0 && pass.isReady()) for (const sheet of this.sheets.keys()) sheet.draw(pass);
  }
}

export const bonePassOf = /* @__PURE__ */ perScene((scene) => new BonePass(scene));
