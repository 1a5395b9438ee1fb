/** The state of things, and the controls for it, as the side panel and the dashboard show them. */

import type { VNode } from "preact";
import type { Overview } from "../generated/protocol";
import type { Status } from "../messages/types";
import { act, useNotice } from "./hooks";
import { Action, focusHeading, Setting } from "./parts";
import { describeLink, PAUSED, pauseLabel } from "./wording";
import { change, forgetFailure, hub, stopWork } from "./worker";

/** Says what keeps commands from running, if anything does. */
export function Obstacles({ state }: { state: Status }): VNode {
  const [headline, advice] = describeLink(state);
  return (
    <>
      {state.paused && <p class="banner">Paused. {PAUSED}</p>}
      {advice && (
        <p class={state.overview ? "banner bad" : "banner"}>
          <strong>{headline}.</strong> {advice}
        </p>
      )}
    </>
  );
}

export function Pause({ state }: { state: Status }): VNode {
  const others = state.overview?.others ?? [];
  return (
    <>
      <Setting label={pauseLabel(state)} on={state.paused} set={(paused) => change({ paused })} />
      {others.length > 0 && (
        <Setting
          label={`Pause agents in all ${others.length + 1} browsers`}
          on={state.paused && others.every(({ paused }) => paused)}
          set={(paused) => hub("pauseBrowsers", { paused })}
        />
      )}
    </>
  );
}

export function AutoFile({ overview }: { overview: Overview }): VNode {
  return (
    <Setting
      label="File new tabs automatically"
      on={overview.autoFile}
      set={(on) => hub("configure", { set: "autoFile", on })}
    >
      A new tab joins the project whose rules it matches.
    </Setting>
  );
}

/** The work that is running, and what came of the last. */
export function Notices({ state: { work, failure } }: { state: Status }): VNode {
  const [notice, dismiss] = useNotice();
  return (
    <div class="notices" role="status">
      {work && (
        <div class="notice work">
          <p>{work.label}…</p>
          <progress
            aria-label={work.label}
            {...(work.total > 0 && { value: work.done / work.total })}
          />
          <Action label={`Stop ${work.label.toLowerCase()}`} work={stopWork}>
            Stop
          </Action>
        </div>
      )}
      {failure && (
        <div class="notice bad">
          <p>{failure}</p>
          <button type="button" onClick={() => act(forgetFailure)}>
            Dismiss
          </button>
        </div>
      )}
      {notice && !work && (
        <div class={notice.failed ? "notice bad" : "notice"}>
          <p>{notice.text}</p>
          <button type="button" onClick={() => [dismiss(), focusHeading()]}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
