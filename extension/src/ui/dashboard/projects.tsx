/** Projects, and the switch for automatic filing. */

import type { VNode } from "preact";
import type { Status } from "../../messages/types";
import type { OpenTabs } from "../browser";
import { useLive } from "../hooks";
import { When } from "../parts";
import { Projects } from "../projects";
import { AutoFile } from "../state";
import { stateOf } from "../wording";
import { hub } from "../worker";

export function ProjectsPane({ state, open }: { state: Status; open: OpenTabs }): VNode {
  const browser = stateOf(state) === "connected" ? state.id : undefined;
  return (
    <>
      <div class="card">{state.overview && <AutoFile overview={state.overview} />}</div>
      <div class="card">
        <When loaded={useLive(() => hub("showProjects", {}))}>
          {(projects) => <Projects open={open} projects={projects} browser={browser} />}
        </When>
      </div>
    </>
  );
}
