/** One tab's debugger connection: attached when an action needs it, dropped when the tab is idle. */

import type { Protocol } from "devtools-protocol";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import { messageOf } from "../../../errors/chromium";
import { cancelled } from "../../../errors/fault";
import type { Device } from "../../../generated/protocol";
import { HOOK_PRINT, PRINT_QUESTION, UNHOOK_PRINT } from "./print";
import type { Waiters } from "./waiters";

export type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener<E extends keyof Events> = (event: Events[E][0], sessionId?: string) => void;

type Dialog = Omit<Protocol.Page.JavascriptDialogOpeningEvent, "type"> & {
  type: Protocol.Page.DialogType | "print";
};

/** Set when the person dismisses the banner, which is one for the whole browser. */
const DECLINED = "debuggerDeclined";
const DISMISSED = "the person dismissed it";
const NEXT_STEP_MS = 40;
/** The browser keeps the latest responses within these sizes, for `network` to show. */
const BUFFERS = { maxTotalBufferSize: 8 << 20, maxResourceBufferSize: 2 << 20, maxPostDataSize: 1 };

export class Debugger {
  attached = false;
  /** Why the debugger is not attached. */
  detachReason: string | undefined;
  dialog: Dialog | undefined;
  /** What `viewport` has set. It ends with the connection. */
  device: Device | undefined;
  #attaching: Promise<void> | undefined;
  #console = false;
  #painting = false;
  readonly #intercepting = new Set<string | undefined>();
  #interceptionEnd = 0;
  /** The sessions of cross-origin frames, which live in other processes. */
  readonly #children = new Set<string>();
  readonly #listeners = new Map<string, Set<Listener<never>>>();

  constructor(
    private readonly tabId: number,
    private readonly waiters: Waiters,
  ) {
    this.on("Page.javascriptDialogOpening", (dialog) => {
      this.dialog = dialog.message === PRINT_QUESTION ? { ...dialog, type: "print" } : dialog;
    });
    this.on("Page.javascriptDialogClosed", () => {
      this.dialog = undefined;
    });
    this.on("Target.attachedToTarget", ({ sessionId }) => {
      this.#children.add(sessionId);
      void this.#enable(sessionId);
    });
    this.on("Target.detachedFromTarget", ({ sessionId }) => this.#children.delete(sessionId));
  }

  /** Tries to attach; see `attached` for how it went. On a hung page this never resolves. */
  attach(): Promise<void> {
    this.#attaching ??= this.#attach();
    return this.#attaching;
  }

  async #attach(): Promise<void> {
    try {
      const [stored] = await Promise.all([
        chrome.storage.session.get(DECLINED),
        // A worker that was stopped leaves its debugger attached.
        chrome.debugger.detach({ tabId: this.tabId }).catch(() => {}),
      ]);
      if (stored[DECLINED]) return this.#dropped(DISMISSED);
      await chrome.debugger.attach({ tabId: this.tabId }, "1.3");
    } catch (error) {
      this.#dropped(messageOf(error));
      return;
    }
    this.attached = true;
    this.detachReason = undefined;
    chrome.debugger.onEvent.addListener(this.#onEvent);
    chrome.debugger.onDetach.addListener(this.#onDetach);
    // Without focus emulation a background tab draws no frames and silently loses clicks.
    const focus = this.#send("Emulation.setFocusEmulationEnabled", { enabled: true });
    await Promise.allSettled([this.#enable(undefined), focus]);
  }

  async #enable(sessionId: string | undefined): Promise<void> {
    const frames = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true };
    await Promise.allSettled([
      this.#send("Page.enable", {}, sessionId),
      this.#send("Network.enable", BUFFERS, sessionId),
      this.#send(
        "Page.addScriptToEvaluateOnNewDocument",
        { source: HOOK_PRINT, runImmediately: true },
        sessionId,
      ),
      this.#send("Target.setAutoAttach", { ...frames, filter: [{ type: "iframe" }] }, sessionId),
      this.#console && this.#enableConsole(sessionId),
    ]);
  }

  /**
   * Unless something records it, a background tab soon drops to a frame a second, and input
   * and screenshots wait on frames.
   */
  keepPainting(): void {
    if (!this.attached) return;
    const thumbnail = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 } as const;
    if (!this.#painting) this.#send("Page.startScreencast", thumbnail).catch(() => {});
    this.#painting = true;
  }

  stopPainting(): void {
    if (this.#painting) this.#send("Page.stopScreencast", undefined).catch(() => {});
    this.#painting = false;
  }

  /** Makes a stalled tab draw again. */
  restartPainting(): void {
    this.stopPainting();
    this.keepPainting();
  }

  async emulate(device: Device): Promise<void> {
    this.device = Object.values(device).some(Boolean) ? device : undefined;
    const features = [{ name: "prefers-color-scheme", value: device.colorScheme ?? "" }];
    await Promise.all([this.resize(), this.#send("Emulation.setEmulatedMedia", { features })]);
  }

  /** Sets the size for a moment; or with none, goes back to the device's or the window's. */
  async resize(size?: { width: number; height: number }): Promise<void> {
    const { width, height, mobile = false } = { ...this.device, ...size };
    if (!width && !height && !mobile) {
      await this.#send("Emulation.clearDeviceMetricsOverride", undefined);
      return;
    }
    const metrics = { width: width ?? 0, height: height ?? 0, mobile, deviceScaleFactor: 0 };
    await this.#send("Emulation.setDeviceMetricsOverride", metrics);
  }

  /** Pages can tell when the console is watched, so it waits until asked for. It replays. */
  async watchConsole(): Promise<void> {
    if (this.#console) return;
    this.#console = true;
    await Promise.all(this.sessions.map((sessionId) => this.#enableConsole(sessionId)));
  }

  async #enableConsole(sessionId: string | undefined): Promise<void> {
    await Promise.allSettled([
      this.#send("Runtime.enable", undefined, sessionId),
      this.#send("Log.enable", undefined, sessionId),
    ]);
  }

  get sessions(): (string | undefined)[] {
    return [undefined, ...this.#children];
  }

  async detach(): Promise<void> {
    if (!this.attached) return;
    for (const sessionId of this.sessions) {
      this.#send("Runtime.evaluate", { expression: UNHOOK_PRINT }, sessionId).catch(() => {});
    }
    this.#dropped(undefined);
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => undefined);
  }

  /** Takes the call's signal, so that no command can be sent for a call that was cancelled. */
  send<C extends keyof Commands>(
    signal: AbortSignal,
    command: C,
    params: Commands[C]["paramsType"][0],
    sessionId?: string,
  ): Promise<Commands[C]["returnType"]> {
    return signal.aborted ? Promise.reject(cancelled()) : this.#send(command, params, sessionId);
  }

  /** A click by an agent must not open the system's file chooser in the person's face. */
  interceptFileChooser(): void {
    clearTimeout(this.#interceptionEnd);
    for (const sessionId of this.attached ? this.sessions : []) {
      if (this.#intercepting.has(sessionId)) continue;
      this.#intercepting.add(sessionId);
      this.#send("Page.setInterceptFileChooserDialog", { enabled: true }, sessionId).catch(
        () => {},
      );
    }
  }

  /** Takes effect in a moment, unless the next step of a batch has begun by then. */
  allowFileChooser(): void {
    clearTimeout(this.#interceptionEnd);
    this.#interceptionEnd = setTimeout(() => {
      for (const sessionId of this.#intercepting) {
        this.#send("Page.setInterceptFileChooserDialog", { enabled: false }, sessionId).catch(
          () => {},
        );
      }
      this.#intercepting.clear();
    }, NEXT_STEP_MS);
  }

  releaseObjects(objectGroup: string): void {
    this.#send("Runtime.releaseObjectGroup", { objectGroup }).catch(() => {});
  }

  /** Stops intercepting drags. A held button is let go off the page, where it hits no element. */
  async endDrag(isHeld: boolean, data: Protocol.Input.DragData | undefined): Promise<void> {
    const outside = { x: -1, y: -1 };
    if (isHeld && data)
      await this.#send("Input.dispatchDragEvent", { type: "dragCancel", ...outside, data });
    if (isHeld) {
      const release = { type: "mouseReleased", button: "left", buttons: 0, clickCount: 0 } as const;
      await this.#send("Input.dispatchMouseEvent", { ...release, ...outside });
    }
    await this.#send("Input.setInterceptDrags", { enabled: false });
  }

  async #send<C extends keyof Commands>(
    command: C,
    params: Commands[C]["paramsType"][0],
    sessionId?: string,
  ): Promise<Commands[C]["returnType"]> {
    const target = { tabId: this.tabId, sessionId };
    const result = await chrome.debugger.sendCommand(target, command, { ...params });
    return result as Commands[C]["returnType"];
  }

  /** Returns the function that stops listening. */
  on<E extends keyof Events>(event: E, listener: Listener<E>): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  readonly #onEvent = (
    source: chrome.debugger.DebuggerSession,
    event: string,
    params?: object,
  ): void => {
    const listeners = source.tabId === this.tabId && this.#listeners.get(event);
    if (!listeners) return;
    for (const listener of listeners) listener(params as never, source.sessionId);
    this.waiters.wake();
  };

  readonly #onDetach = (source: chrome.debugger.Debuggee, reason: string): void => {
    if (source.tabId !== this.tabId) return;
    // Someone who dismissed the banner does not want it straight back.
    const isDeclined = reason === "canceled_by_user";
    if (isDeclined) chrome.storage.session.set({ [DECLINED]: true }).catch(() => {});
    this.#dropped(isDeclined ? DISMISSED : "the browser detached it");
  };

  #dropped(detachReason: string | undefined): void {
    chrome.debugger.onEvent.removeListener(this.#onEvent);
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    this.attached = false;
    this.detachReason = detachReason;
    this.dialog = undefined;
    this.device = undefined;
    this.#attaching = undefined;
    this.#console = false;
    this.#painting = false;
    this.#children.clear();
    this.#intercepting.clear();
    this.waiters.wake();
  }
}
