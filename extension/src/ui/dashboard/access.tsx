/** Agents, browsers and permissions. */

import type { VNode } from "preact";
import type { Access as Facts } from "../../generated/protocol";
import { hub } from "../messages";
import { act, useLive } from "./hooks";
import { Switch, Tag, When } from "./parts";

const PRESETS = {
  "read-only": "List tabs and read pages",
  organize: "Also plan, apply, close, stash and undo",
  standard: "Also act in pages, search and monitor",
  full: "Also run code in pages and type into secret fields",
};

export function Access({ browser }: { browser: string }): VNode {
  return (
    <When loaded={useLive(() => hub("showAccess", {}))}>
      {(access) => (
        <>
          <div class="sides">
            <Agents agents={access.agents} />
            <Browsers browsers={access.browsers} here={browser} />
          </div>
          <Permissions access={access} />
        </>
      )}
    </When>
  );
}

function Agents({ agents }: Pick<Facts, "agents">): VNode {
  const byName = [...Map.groupBy(agents, ({ name }) => name)];
  return (
    <section>
      <h2>Agents</h2>
      <ul class="card rows">
        {byName.map(([name, all]) => (
          <li key={name}>
            <header>
              <div>
                <bdi>{name}</bdi> {all.length > 1 && <span class="muted">× {all.length}</span>}
              </div>
              <Tag>{all[0]?.preset}</Tag>
            </header>
          </li>
        ))}
        {agents.length === 0 && <li class="muted">No agent is connected.</li>}
      </ul>
    </section>
  );
}

function Browsers({ browsers, here }: Pick<Facts, "browsers"> & { here: string }): VNode {
  return (
    <section>
      <h2>Browsers</h2>
      <ul class="card rows">
        {browsers.map(({ id, name, connected, paused }) => (
          <li key={id}>
            <header>
              <div>
                <bdi>{name}</bdi> {id === here && <span class="muted">(this one)</span>}
              </div>
              {paused && <Tag tone="warn">Paused</Tag>}
              {connected ? <Tag tone="good">Connected</Tag> : <Tag>Not connected</Tag>}
            </header>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Permissions({ access }: { access: Facts }): VNode {
  return (
    <section>
      <h2>Permissions</h2>
      <div class="card rows">
        <header>
          <div>
            <strong>Wait for my approval</strong>
            <p class="muted">No agent applies a plan or closes a tab until you approve it here.</p>
          </div>
          <Switch
            label="Wait for my approval"
            on={access.approval}
            set={(required) => hub("configure", { set: "approval", required })}
          />
        </header>
        <div>
          <fieldset>
            <legend>What agents may do</legend>
            {Object.entries(PRESETS).map(([name, allows]) => (
              <button
                key={name}
                type="button"
                aria-pressed={name === access.preset}
                onClick={() => act(() => hub("configure", { set: "preset", name }))}
              >
                <strong>{name}</strong> <span class="muted">{allows}</span>
              </button>
            ))}
          </fieldset>
        </div>
        <div>
          <strong>Rules</strong>
          <dl>
            {access.rules.map(({ client, rules }) => (
              <div key={client}>
                <dt>{client ?? "All agents"}</dt>
                <dd>{rules}</dd>
              </div>
            ))}
          </dl>
          <p class="muted">
            For rules by site, command or agent, run <code>agentic-tabs policy</code> or edit{" "}
            <code>{access.settingsPath}</code>
          </p>
        </div>
      </div>
    </section>
  );
}
