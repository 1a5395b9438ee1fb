/** Takes a screenshot of a tab without bringing it forward. */

import type { Protocol } from "devtools-protocol";
import { Fault } from "../../errors/fault";
import type { Image, ImageFormat, TakeScreenshot, Target } from "../../generated/protocol";
import type { Bounds } from "../../page/act/reach";
import { lift } from "./act/aim";
import { drawMarks, marksIn } from "./marks";
import type { Frame } from "./outline/snapshot";
import { capture, inEachFrame, linkedFrames } from "./tab/capture";
import type { Result } from "./tab/script";
import type { Session } from "./tab/session";
import type { Visit } from "./tab/visit";
import { locate } from "./target/locate";

/** Model APIs refuse larger images. */
const MAX_SIDE = 2_000;
const MAX_BASE64 = 1_000_000;
/** Shrunk to `MAX_SIDE`, a taller page could no longer be read. */
const MAX_PAGE_HEIGHT = 8_000;
const QUALITIES = [80, 50, 20, 5];
/** A capture that has had no frame for this long is asked for again. */
const FRAME_MS = 2_500;

const PLAIN: Capture = {
  format: "jpeg",
  quality: QUALITIES[0],
  optimizeForSpeed: true,
  captureBeyondViewport: false,
};

type Page = Result<"documentState">;
type Capture = Protocol.Page.CaptureScreenshotRequest;

const plainLastTime = new WeakSet<Session>();

export async function screenshot(visit: Visit, request: TakeScreenshot): Promise<Image> {
  const early = captureEarly(visit, request);
  const frames = await linkedFrames(visit);
  await visit.requireDebugger("A screenshot");
  const element = request.target && (await boundsOf(visit, request.target));
  const masking = mask(visit, frames);
  try {
    const [top] = frames;
    const [page, zoom, hidden, masked] = await Promise.all([
      visit.call(top, "documentState"),
      chrome.tabs.getZoom(visit.session.tabId),
      request.fullPage ? visit.call(top, "findMainPane") : 0,
      masking,
    ]);
    const frame = async (options: Capture): Promise<string> => {
      const isOpen = masked.length === 0 && frames.length === 1 && visit.denied.length === 0;
      const isPlain = isOpen && JSON.stringify(options) === JSON.stringify(PLAIN);
      if (isPlain) plainLastTime.add(visit.session);
      // Two captures at once would undo one another's size.
      const taken = await early;
      return isPlain && taken ? taken : captureFrame(visit, options);
    };
    const take = (page: Page): Promise<Image> =>
      captureImage(visit, request, { page, zoom, element }, frame);
    return await (hidden > 0 ? withWholePane(visit, top, page, zoom, hidden, take) : take(page));
  } finally {
    // If the hiding was cut short, any frame may have been reached.
    await masking
      .catch(() => frames)
      .then((masked) => (visit.isCancelled ? frames : masked))
      .then((masked) => inEachFrame(visit, masked, (frame) => visit.call(frame, "unmask")))
      .catch(() => {});
  }
}

/**
 * Most of the time goes in waiting for a frame. So if the tab's last picture had one frame, no mask and no
 * clip, the next begins while that is checked again, and is thrown away if it no longer holds.
 */
function captureEarly(
  visit: Visit,
  request: TakeScreenshot,
): Promise<string | undefined> | undefined {
  const isLikelyPlain = plainLastTime.delete(visit.session) && visit.likelyTop;
  const { target, fullPage, marks, format } = request;
  if (!isLikelyPlain || target || fullPage || marks || format !== "jpeg") return undefined;
  if (visit.options.pageEvents) return undefined;
  visit.session.debugger.keepPainting();
  return captureFrame(visit, PLAIN).catch(() => undefined);
}

/** An app that fills its window shows all of its pane in a window that is tall enough. */
async function withWholePane(
  visit: Visit,
  top: Frame,
  page: Page,
  zoom: number,
  hidden: number,
  take: (page: Page) => Promise<Image>,
): Promise<Image> {
  const link = visit.session.debugger;
  let { height } = page;
  try {
    const tall = Math.min(page.height + hidden, MAX_PAGE_HEIGHT);
    const size = { width: Math.round(page.width * zoom), height: Math.ceil(tall * zoom) };
    await visit.wait(link.resize(size));
    const stillHidden = await visit.call(top, "hiddenInMainPane", page.height);
    const stretched = await visit.call(top, "documentState");
    ({ height } = stretched);
    // A pane of a fixed height gains nothing but blank space under it.
    const image = await take(stillHidden < hidden ? stretched : page);
    return { ...image, cut: image.cut || stillHidden > 1 };
  } finally {
    link.resize().catch(() => {});
    await visit.call(top, "restoreMainPane", height).catch(() => {});
  }
}

async function captureImage(
  visit: Visit,
  { fullPage, marks, format }: TakeScreenshot,
  { page, zoom, element }: { page: Page; zoom: number; element: Bounds | null },
  frame: (options: Capture) => Promise<string>,
): Promise<Image> {
  const view = { x: 0, y: 0, width: page.width, height: page.height };
  const { x, y, width, height } = element ?? view;
  const area = fullPage
    ? { x: 0, y: 0, width: page.pageWidth, height: Math.max(page.pageHeight, page.height) }
    : { x: x + page.scrollX, y: y + page.scrollY, width, height };
  const cut = area.height > MAX_PAGE_HEIGHT;
  area.height = Math.min(area.height, MAX_PAGE_HEIGHT);
  const scale = Math.min(1, MAX_SIDE / Math.max(area.width, area.height));
  const beyond = fullPage || x < 0 || y < 0 || x + width > page.width || y + height > page.height;
  const isPlain = scale === 1 && page.pixelRatio === 1 && !visit.session.debugger.device?.mobile;
  // The clip is in the window's pixels, which differ from the page's by the zoom.
  const clip = {
    ...{ x: area.x * zoom, y: area.y * zoom, width: area.width * zoom, height: area.height * zoom },
    scale: scale / page.pixelRatio,
  };
  let encode = (format: ImageFormat, quality: number): Promise<string> =>
    frame({
      format,
      ...(format === "jpeg" && { quality, optimizeForSpeed: true }),
      ...((element || fullPage || !isPlain) && { clip }),
      captureBeyondViewport: beyond,
    });
  if (marks) {
    const inView = { ...area, x: area.x - page.scrollX, y: area.y - page.scrollY };
    const found = await marksIn(visit, inView, beyond);
    encode = await drawMarks(await encode("png", 100), found, scale);
  }

  for (const quality of format === "jpeg" ? QUALITIES : [100]) {
    const base64 = await encode(format, quality);
    if (base64.length > MAX_BASE64) continue;
    await visit.tab();
    const size = {
      width: Math.round(area.width * scale),
      height: Math.round(area.height * scale),
    };
    return { base64, ...size, scale, cut };
  }
  const advice = format === "png" ? "as a PNG. Use jpeg" : "at any quality. Give a target";
  throw new Fault("LIMIT_EXCEEDED", `The image is over 1 MB ${advice}.`);
}

/** Now and then a background tab draws no frame for a capture, which then never ends. */
async function captureFrame(visit: Visit, options: Capture): Promise<string> {
  const { debugger: link, waiters } = visit.session;
  const first = visit.send("Page.captureScreenshot", options);
  const done = await waiters.race(first, FRAME_MS, () => visit.mustStop);
  if (done) return done.value.data;
  visit.assertCanProceed();
  link.restartPainting();
  // Two captures that each resize the page would undo one another, so those only get the new frame.
  const again = options.clip ? first : visit.send("Page.captureScreenshot", options);
  return (await visit.wait(Promise.race([first, again]))).data;
}

/** Returns the frames in which something was hidden. */
async function mask(visit: Visit, frames: Frame[]): Promise<Frame[]> {
  const allowed = visit.denied.length > 0 ? frames.map(({ frameId }) => frameId) : null;
  const hid = await inEachFrame(visit, frames, async (frame) => {
    const hidden = await visit.call(frame, "mask", allowed);
    if (hidden) await visit.call(frame, "nextFrame");
    return hidden;
  });
  return frames.filter((_, at) => hid[at]);
}

function boundsOf(visit: Visit, target: Target): Promise<Bounds> {
  return visit.retry(async () => {
    const snapshot = await capture(visit);
    const { frame, node } = await locate(visit, snapshot, target, "any");
    await visit.call(frame, "reveal", node);
    await visit.call(frame, "nextFrame");
    const box = await visit.call(frame, "bounds", node);
    if (box.width < 1 || box.height < 1) {
      throw new Fault("INVALID_ARGUMENT", "The target has no size. Name the element around it.");
    }
    return { ...box, ...(await lift(visit, snapshot, frame, box, false)) };
  });
}
