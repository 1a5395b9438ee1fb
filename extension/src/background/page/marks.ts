/** Draws refs on a screenshot. The page itself is not touched. */

import type { ImageFormat } from "../../generated/protocol";
import type { Bounds } from "../../page/act/reach";
import { lift } from "./act/aim";
import { capture, inEachFrame } from "./tab/capture";
import type { Visit } from "./tab/visit";

const MAX_CONTROLS = 3_000;
const MAX_MARKS = 300;
const COLOR = "#d4006a";
const LABEL_HEIGHT = 13;

export interface Mark extends Bounds {
  ref: string;
}

/** The controls that can be seen in an area of the viewport, relative to that area. */
export async function marksIn(visit: Visit, area: Bounds, beyondView: boolean): Promise<Mark[]> {
  const snapshot = await capture(visit);
  const controls = snapshot.items.filter(
    (item) => item.control && (beyondView || snapshot.lineOf(item)?.inView),
  );
  const found = await inEachFrame(visit, snapshot.frames, async (frame) => {
    const items = controls
      .filter((item) => item.frame.documentId === frame.documentId)
      .slice(0, MAX_CONTROLS);
    const nodes = items.map(({ node }) => node);
    const boxes = await visit.call(
      frame,
      "uncoveredBounds",
      nodes,
      beyondView && frame.frameId === 0,
    );
    const origin = await lift(visit, snapshot, frame, { x: 0, y: 0 }, false);
    return items.flatMap((item, at) => {
      const box = boxes[at];
      if (!box) return [];
      const [x, y] = [box.x + origin.x - area.x, box.y + origin.y - area.y];
      const isIn = x + box.width > 0 && y + box.height > 0 && x < area.width && y < area.height;
      return isIn ? { item, box: { ...box, x, y } } : [];
    });
  });
  const namer = visit.session.refs.namer(snapshot);
  return found
    .flatMap((inFrame) => inFrame ?? [])
    .slice(0, MAX_MARKS)
    .map(({ item, box }) => ({ ...box, ref: namer(item) }));
}

/** Returns a function that encodes the marked picture as base64. */
export async function drawMarks(
  png: string,
  marks: Mark[],
  scale: number,
): Promise<(format: ImageFormat, quality: number) => Promise<string>> {
  const bytes = Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const pen = canvas.getContext("2d");
  pen?.drawImage(bitmap, 0, 0);
  bitmap.close();
  if (pen) for (const mark of marks) draw(pen, mark, scale);
  return async (format, quality) => {
    const blob = await canvas.convertToBlob({ type: `image/${format}`, quality: quality / 100 });
    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.onloadend = resolve;
      reader.readAsDataURL(blob);
    });
    return String(reader.result).replace(/^.*?,/, "");
  };
}

function draw(pen: OffscreenCanvasRenderingContext2D, mark: Mark, scale: number): void {
  const [x, y] = [mark.x * scale, mark.y * scale];
  pen.font = "bold 11px sans-serif";
  pen.strokeStyle = COLOR;
  pen.strokeRect(x, y, mark.width * scale, mark.height * scale);
  // Above the control where there is room, so that its own text stays legible.
  const [left, top] = [Math.max(x, 0), Math.max(y - LABEL_HEIGHT, 0)];
  pen.fillStyle = COLOR;
  pen.fillRect(left, top, pen.measureText(mark.ref).width + 4, LABEL_HEIGHT);
  pen.fillStyle = "#fff";
  pen.fillText(mark.ref, left + 2, top + LABEL_HEIGHT - 3);
}
