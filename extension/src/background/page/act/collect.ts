/** Collects every row of a table or list. The waiting is done here, where timers are not throttled. */

import { Fault } from "../../../errors/fault";
import type { CollectedRows, CollectRows } from "../../../generated/protocol";
import { refuseIfPaused } from "../../runtime/pause";
import type { Frame } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { NotYet, type Visit } from "../tab/visit";
import { describeTarget } from "../target/describe";
import { locate } from "../target/locate";

/** How long a list gets to bring more rows: at all, and while it says that it is loading. */
const PATIENCE_MS = { stalled: 1500, loading: 10_000 };
const PAUSE_MS = 40;
/** How long the list gets to appear. */
const FIND_MS = 5000;

export async function collect(visit: Visit, request: CollectRows): Promise<CollectedRows> {
  await visit.frames();
  // A background tab draws no frames without it, and many lists draw their rows in one.
  await visit.attach();
  const findBy = Date.now() + FIND_MS;
  const frame = await visit.retry(() =>
    start(visit, request).catch((error: unknown) => {
      const isFinal = error instanceof NotYet && Date.now() > findBy;
      throw isFinal ? new Fault(error.code, error.message) : error;
    }),
  );
  const isWhole = await gather(visit, frame);
  const { columns, rows, total, stoppedBy } = await visit.call(frame, "finishCollecting");
  const redact = (text: string): string => visit.session.secrets.redact(text).toWellFormed();
  return {
    columns: columns.map(redact),
    rows: rows.map((cells) => cells.map(redact)),
    total,
    stoppedBy: stoppedBy ?? (isWhole ? null : "time"),
  };
}

async function start(visit: Visit, { target, limit, until }: CollectRows): Promise<Frame> {
  const snapshot = await capture(visit);
  const item = target ? await locate(visit, snapshot, target, "region") : undefined;
  for (const frame of item ? [item.frame] : snapshot.frames) {
    if (await visit.call(frame, "startCollecting", item?.node ?? null, limit, until)) return frame;
  }
  const where = target ? `at ${describeTarget(target)}` : "on the page";
  throw new NotYet(
    "NOT_FOUND",
    `There is no table or list ${where}. Name one of its rows as the target, or use read.`,
  );
}

/** Says whether it came to the end in time. */
async function gather(visit: Visit, frame: Frame): Promise<boolean> {
  let [progressAt, giveUp] = [Date.now(), false];
  while (visit.left > 0) {
    await refuseIfPaused();
    const progress = await visit.call(frame, "collectMore", giveUp);
    if (progress === "done") return true;
    if (progress === "working") progressAt = Date.now();
    else await visit.until(() => false, PAUSE_MS);
    giveUp = progress !== "working" && Date.now() - progressAt > PATIENCE_MS[progress];
  }
  return false;
}
