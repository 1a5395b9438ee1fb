/** Agents, browsers and permissions. */

import type { VNode } from "preact";
import type { AgentCard, Access as Facts } from "../../generated/protocol";
import { act, useLive } from "../hooks";
import { Action, Empty, Switch, Tag, When } from "../parts";
import { hub } from "../worker";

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
            <Agents agents={access.agents} broken={access.broken} />
            <Browsers browsers={access.browsers} here={browser} />
          </div>
          {access.broken ? (
            <Empty title="No permissions are in force">
              Mend <code>{access.settingsPath}</code>, and they show here again.
            </Empty>
          ) : (
            <Permissions access={access} />
          )}
        </>
      )}
    </When>
  );
}

function Agents({ agents, broken }: Pick<Facts, "agents" | "broken">): VNode {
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
              {broken ? (
                <Tag tone="bad">may do nothing</Tag>
              ) : (
                all[0] && <PresetTag agent={all[0]} />
              )}
            </header>
            {!broken && <Commands label="Can also run" names={all[0]?.alsoAllowed} />}
            {!broken && <Commands label="Cannot run" names={all[0]?.denied} />}
          </li>
        ))}
        {agents.length === 0 && <li class="muted">No agent is connected.</li>}
      </ul>
    </section>
  );
}

/** The preset's name alone would promise too much of an agent that may do more. */
function PresetTag({ agent: { preset, alsoAllowed } }: { agent: AgentCard }): VNode {
  const count = alsoAllowed.length;
  if (count === 0) return <Tag>{preset}</Tag>;
  return (
    <Tag tone="warn">{`${preset} + ${count} ${count === 1 ? "exception" : "exceptions"}`}</Tag>
  );
}

function Commands({ label, names = [] }: { label: string; names?: string[] }): VNode | null {
  if (names.length === 0) return null;
  return (
    <p class="commands">
      <span class="muted">{label}</span> {names.join(", ")}
    </p>
  );
}

function Exceptions({ rules }: Pick<Facts, "rules">): VNode | null {
  const all = rules.flatMap(({ client, exceptions }) =>
    exceptions.map((command) => ({ client, command })),
  );
  if (all.length === 0) return null;
  return (
    <div class="exceptions">
      <strong>Exceptions</strong>
      <p class="muted">
        These are allowed by name, so choosing a stricter preset does not stop them.
      </p>
      {all.map(({ client, command }) => (
        <header key={JSON.stringify([client, command])}>
          <div>
            <code>{command}</code> for <bdi>{client ?? "all agents"}</bdi>
          </div>
          <Action
            label={`Drop exception ${command} for ${client ?? "all agents"}`}
            work={() => hub("configure", { set: "dropException", client, command })}
          >
            Drop exception
          </Action>
        </header>
      ))}
    </div>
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
            <p class="muted">
              With this on, no agent applies a plan or closes a tab until you approve it.
            </p>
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
        <Exceptions rules={access.rules} />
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
