import type { Behavior } from "@babylonjs/core/Behaviors/behavior.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Cleanup } from "./cleanup.js";
import { joinFrameLoop, secondsTicked } from "./frameLoop.js";
import { booleanOption } from "./optionRules.js";
import { OptionStore, type OptionRules } from "./optionStore.js";
import { sceneOfTarget, type TargetClasses } from "./targets.js";

/** The options named `Names` of behavior `T`, each optional and documented by the property of the same name. */
export type OptionsOf<T, Names extends keyof T> = { -readonly [Name in keyof Pick<T, Names>]?: T[Name] | undefined };

/** `node.addBehavior` takes only behaviors of nodes, so one that also takes a scene is typed by its nodes. */
type NodeOf<Target> = [Extract<Target, Node>] extends [never] ? Target : Extract<Target, Node>;

const READY_POLL_MS = 16;

/** The lifecycle and the options that every Cloudburst behavior shares. */
export abstract class CloudburstBehavior<Target extends Scene | Node> implements Behavior<NodeOf<Target>> {
  /** The behavior's name, for `node.getBehaviorByName`. Default: its class name. */
  public name: string;

  /** False draws nothing and costs nothing. Default true. */
  declare public enabled: boolean;

  protected readonly options: OptionStore;

  private readonly cleanup = new Cleanup();
  /** What `onAttach` has made. */
  private readonly built = new Cleanup();
  private readonly warned = new Set<string>();
  private target: Target | null = null;
  private attachedScene: Scene | null = null;
  private lastNode: Node | null = null;
  private failure: Error | null = null;
  private leaveFrameLoop: (() => void) | null = null;
  /** By the scene's clock, while it sleeps. */
  private asleepSince: number | null = null;
  /** Whether the user has got hold of a vector or a colour, which has to be watched for edits from then on. */
  private hasLentValue = false;
  // While a scene loads, Babylon calls `init` for each `addBehavior` and puts its `attach` off.
  private expectedAttaches = 0;
  private deferral: "none" | "waiting" | "disposed" = "none";

  /**
   * Each rule becomes a live property, which the subclass types with `declare`, unless the subclass has an accessor
   * of that name.
   */
  protected constructor(
    private readonly className: string,
    private readonly targetClasses: TargetClasses,
    ownRules: OptionRules,
    options: object | undefined,
  ) {
    const rules = { ...ownRules, enabled: booleanOption(true) };
    this.name = className;
    this.options = new OptionStore(className, rules, options, (name) => {
      if (name === "quality" && this.target) this.followQuality();
      this.onOptionChanged?.(name);
    });
    for (const name in rules) {
      if (name in this) continue;
      const isTuple = Boolean(ownRules[name]?.members);
      Object.defineProperty(new.target.prototype, name, {
        configurable: true,
        get(this: CloudburstBehavior<Target>): unknown {
          const value = this.options.get(name);
          if (isTuple && value && !this.hasLentValue) {
            this.hasLentValue = true;
            this.wakeUp();
          }
          return value;
        },
        set(this: CloudburstBehavior<Target>, value: unknown) {
          this.wakeUp();
          this.options.set(name, value);
        },
      });
    }
  }

  /** The node or scene that the behavior is attached to, or null. */
  public get attachedNode(): NodeOf<Target> | null {
    return this.target as NodeOf<Target> | null;
  }

  /** The name of the class, also in a minified bundle. */
  public getClassName(): string {
    return this.className;
  }

  /** The scene that the behavior is attached in, or null. */
  public getScene(): Scene | null {
    return this.attachedScene;
  }

  /** Called by `node.addBehavior`. `attach` works without it. */
  public init(): void {
    this.expectedAttaches++;
    this.deferral = "waiting";
  }

  /** Starts the effect on `target`. Throws if it is attached already, or if the target is disposed or of a wrong type. */
  public attach(target: Target): void;
  /** Starts the effect on a node, as `node.addBehavior` does. */
  public attach(target: NodeOf<Target>): void;
  public attach(target: Target): void {
    const expected = this.expectedAttaches > 0;
    const cancelled = this.deferral === "disposed";
    if (expected) this.expectedAttaches--;
    this.deferral = "none";
    if (this.target) {
      // Removed and added again while the scene loaded: Babylon then delivers both attaches.
      if (expected && !cancelled && this.target === target) return;
      throw new Error(`${this.className}: already attached. Call detach() first, or make another one.`);
    }
    if (cancelled && target instanceof Node && target.behaviors.includes(this as unknown as Behavior<Node>)) {
      target.removeBehavior(this as unknown as Behavior<Node>);
      return;
    }
    const scene = sceneOfTarget(this.className, target, this.targetClasses);
    this.options.acceptEdits();
    this.target = target;
    this.attachedScene = scene;
    this.lastNode = target instanceof Node ? target : null;
    this.detachOnError(() => {
      this.joinScene(target, scene);
      this.onJoin?.(target, scene, this.cleanup);
      this.build(target, scene, this.built);
    });
  }

  /** Frees what the behavior made and restores what it changed. It can be attached again. Safe at any time. */
  public detach(): void {
    if (this.deferral === "waiting") this.deferral = "none";
    this.wakeUp();
    this.built.run();
    this.cleanup.run();
    this.target = null;
    this.attachedScene = null;
    this.failure = null;
    this.warned.clear();
  }

  /** Detaches the behavior and takes it off its node. Safe at any time. */
  public dispose(): void {
    if (this.deferral === "waiting") this.deferral = "disposed";
    const node = this.lastNode;
    this.lastNode = null;
    // A node that is being disposed is walking its list of behaviors.
    if (node && !node.isDisposed()) node.removeBehavior(this as unknown as Behavior<Node>);
    this.detach();
  }

  /** Resolves when the effect can draw or has nothing to draw, without a frame. Rejects with the cause when it cannot. */
  public async whenReadyAsync(): Promise<void> {
    while (this.deferral === "waiting" || !this.isSettled()) {
      await new Promise((resolve) => setTimeout(resolve, READY_POLL_MS));
    }
    if (this.failure) throw this.failure;
  }

  /** Comes before `onAttach`, for what has to outlast a change of `quality`. Its `cleanup` runs on detaching. */
  protected onJoin?(target: Target, scene: Scene, cleanup: Cleanup): void;

  /** Builds the effect, and again for each new `quality`. Whatever it makes or changes goes on `cleanup`. */
  protected abstract onAttach(target: Target, scene: Scene, cleanup: Cleanup): void;

  /** Calls `onAttach`. A base class overrides it to add steps of its own around that. */
  protected build(target: Target, scene: Scene, cleanup: Cleanup): void {
    this.onAttach(target, scene, cleanup);
  }

  /** `quality` has changed while attached. An effect that can follow it as it runs overrides this. */
  protected followQuality(): void {
    this.built.run();
    this.failure = null;
    this.detachOnError(() => this.build(this.target!, this.attachedScene!, this.built));
  }

  /** An option was set to another value or edited in place, attached or not. */
  protected onOptionChanged?(name: string): void;

  /** Polled while attached and enabled. It has to start what it waits for, since no frame need come. */
  protected isReady?(): boolean;

  /** Once a frame while attached: see `IFrameMember`. */
  protected onTick?(seconds: number): void;

  /** Once a frame while attached and enabled: see `IFrameMember`. */
  protected onAdvance?(): void;

  /** Once a frame while attached and enabled: see `IFrameMember`. */
  protected onUpdate?(): void;

  /**
   * For `onAdvance` of a behavior that has nothing to do, of which a level may have hundreds: no frame calls it until an
   * option is set. Something else has to keep the scene's frame loop going.
   */
  protected sleep(): void {
    if (this.hasLentValue) return;
    this.leaveFrameLoop!();
    this.asleepSince = secondsTicked(this.attachedScene!);
  }

  /** Makes up for the frames that it has slept through, in one tick. */
  protected wakeUp(): void {
    if (this.asleepSince === null) return;
    const seconds = secondsTicked(this.attachedScene!) - this.asleepSince;
    this.asleepSince = null;
    this.joinFrames(this.attachedScene!);
    this.onTick?.(seconds);
  }

  /** Logs why the effect cannot draw, and rejects `whenReadyAsync` with it. Null, once the cause is gone. */
  protected setFailure(cause: string | Error | null): void {
    const failure = typeof cause === "string" ? new Error(`${this.className}: ${cause}`) : cause;
    if (failure && failure.message !== this.failure?.message) Logger.Error(failure.message);
    this.failure = failure;
  }

  /** Warns once for each attachment. */
  protected warn(message: string): void {
    if (!this.warned.has(message)) Logger.Warn(`${this.className}: ${message}`);
    this.warned.add(message);
  }

  private detachOnError(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.detach();
      throw error;
    }
  }

  private isSettled(): boolean {
    if (!this.target || !this.enabled || this.failure) return true;
    this.options.acceptEdits();
    return (this.isReady?.() ?? true) || this.failure !== null;
  }

  private joinScene(target: Target, scene: Scene): void {
    const { cleanup } = this;
    for (const owner of new Set([scene, target])) {
      cleanup.observe(owner.onDisposeObservable as Observable<unknown>, () => this.detach());
    }
    const readyCheck = { isReady: (): boolean => this.isSettled() };
    scene.addIsReadyCheck(readyCheck);
    cleanup.add(() => scene.removeIsReadyCheck(readyCheck));
    this.joinFrames(scene);
    cleanup.add(() => this.leaveFrameLoop!());
  }

  private joinFrames(scene: Scene): void {
    this.leaveFrameLoop = joinFrameLoop(scene, {
      tick: (seconds) => this.onTick?.(seconds),
      advance: () => {
        this.options.acceptEdits();
        if (this.enabled) this.onAdvance?.();
      },
      update: () => {
        if (this.enabled) this.onUpdate?.();
      },
    });
  }
}
