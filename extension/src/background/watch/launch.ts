/** Runs in the page's own world. It travels as text, so it must use nothing outside itself. */

import type { Emission } from "../../generated/protocol";
import type { serialize } from "../page/evaluate";

export interface Launched {
  value?: string;
  error?: string;
  emitted: Emission[];
}

export interface Launch {
  /** The event that carries a loaded script's emissions. Without it, the code runs once. */
  channel: string | null;
  version: number;
  stopEvent: string;
  maxChars: number;
  timeoutMs: number;
}

/** The names that a script gets in place of the page's, so that what it starts can be stopped. */
export const TOOLS =
  "emit, signal, setTimeout, setInterval, requestAnimationFrame, addEventListener, MutationObserver";

export async function launch(
  { channel, version, stopEvent, maxChars, timeoutMs }: Launch,
  toJson: typeof serialize,
  body: (tools: object) => Promise<unknown>,
): Promise<Launched> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const emitted: Emission[] = [];
  const emit = (eventType: unknown, data: unknown = null): void => {
    if (signal.aborted) return;
    const emission = {
      eventType: String(eventType).slice(0, 65),
      data: toJson(data, maxChars + 1)[0],
    };
    if (channel) dispatchEvent(new CustomEvent(channel, { detail: JSON.stringify(emission) }));
    else if (emitted.length < 30) emitted.push(emission);
  };
  const fail = (error: unknown): void => emit("SCRIPT_ERROR", String(error));
  const guard =
    (callback: (...args: never[]) => unknown) =>
    async (...args: never[]): Promise<void> => {
      try {
        if (!signal.aborted) await callback(...args);
      } catch (error) {
        fail(error);
      }
    };
  const onStop = (stop: () => void): void => signal.addEventListener("abort", stop);
  type Callback = Parameters<typeof guard>[0];
  const tools = {
    emit,
    signal,
    setTimeout: (callback: Callback, ...rest: [number]) => setTimeout(guard(callback), ...rest),
    requestAnimationFrame: (callback: Callback) =>
      requestAnimationFrame(guard(callback) as () => void),
    setInterval(callback: Callback, ...rest: [number]): number {
      const timer = setInterval(guard(callback), ...rest);
      onStop(() => clearInterval(timer));
      return timer;
    },
    addEventListener(type: string, listener: EventListener, options?: boolean | object): void {
      const given = typeof options === "boolean" ? { capture: options } : options;
      addEventListener(type, listener, { signal, ...given });
    },
    MutationObserver: class extends MutationObserver {
      constructor(callback: MutationCallback) {
        super(guard(callback) as () => void);
        onStop(() => this.disconnect());
      }
    },
  };

  if (channel) {
    const stop = ({ detail }: CustomEventInit<number>): void => {
      if (detail === version || detail === null) stopper.abort();
    };
    addEventListener(stopEvent, stop, { signal });
    body(tools).catch(fail);
    return { emitted };
  }
  setTimeout(() => stopper.abort(), timeoutMs);
  try {
    const result = await body(tools);
    if (result === undefined) return { emitted };
    const [value, length] = toJson(result, maxChars);
    if (length <= maxChars) return { value, emitted };
    return { error: `Its value has ${length} characters, and may have ${maxChars}.`, emitted };
  } catch (error) {
    return { error: `It threw ${String(error).slice(0, 300)}`, emitted };
  } finally {
    stopper.abort();
  }
}
