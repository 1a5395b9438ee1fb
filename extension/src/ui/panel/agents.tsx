/** What each agent is doing, with Stop. */

import type { VNode } from "preact";
import type { AgentActivity } from "../../generated/protocol";
import type { OpenTabs } from "../browser";
import { Action } from "../parts";
import { hub } from "../worker";

export function Agents({ agents, open }: { agents: AgentActivity[]; open: OpenTabs }): VNode {
  return (
    <section class="agents">
      <h2>Agents</h2>
      {agents.map((agent) => {
        const { name, stopped } = agent;
        const verb = stopped ? "Allow" : "Stop";
        const title = open.tabs.find(({ id }) => id === agent.tab)?.title;
        return (
          <div key={name} class="summary">
            <div>
              <strong>
                <bdi>{name}</bdi>
              </strong>
              <p class="muted clip" title={title}>
                {doing(agent)}
                {title && !stopped && (
                  <>
                    {" in "}
                    <bdi>{title}</bdi>
                  </>
                )}
              </p>
            </div>
            <Action
              label={`${verb} ${name}`}
              work={() => hub("stopAgent", { name, stopped: !stopped })}
            >
              {verb}
            </Action>
          </div>
        );
      })}
    </section>
  );
}

function doing({ command, running, stopped }: AgentActivity): string {
  if (stopped) return "Stopped until you allow it";
  if (command === null) return "Idle";
  return `${running ? "Now" : "Idle. Last"}: ${command === "do" ? "steps" : command.replaceAll("_", " ")}`;
}
