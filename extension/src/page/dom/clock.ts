/**
 * Waits in the page, and tells whether the page has put off work of its own. Timers and frame
 * requests are numbered in turn across all of a document's worlds, so a gap in our numbers is the page's.
 */

/** A frame that is scrolled out of sight is not drawn at all. */
export const FRAME_TIMEOUT_MS = 100;

const last = { timer: 0, frame: 0 };
let hasGap = false;
let frameAt = 0;

function note(kind: keyof typeof last, id: number): number {
  hasGap ||= id !== last[kind] + 1;
  last[kind] = id;
  return id;
}

/** Whether the page has set a timer or asked for a frame since this was last asked. */
export function hasPutOffWork(): boolean {
  clearTimeout(note("timer", setTimeout(Boolean)));
  cancelAnimationFrame(note("frame", requestAnimationFrame(Boolean)));
  const answer = hasGap;
  hasGap = false;
  return answer;
}

/** When the last frame that was waited for began. */
export function lastFrameAt(): number {
  return frameAt;
}

/** Resolves after the next frame. A hidden page has no frames and slow timers, so: next task. */
export async function nextFrame(): Promise<void> {
  if (!document.hidden) {
    await new Promise<void>((resolve) => {
      const onFrame = (time: number): void => {
        frameAt = time;
        resolve();
      };
      note("frame", requestAnimationFrame(onFrame));
      note("timer", setTimeout(resolve, FRAME_TIMEOUT_MS));
    });
  }
  await nextTask();
}

export function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}
