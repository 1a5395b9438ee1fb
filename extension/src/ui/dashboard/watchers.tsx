/** Monitors, scripts and site adapters, each with its switch. */

import type { VNode } from "preact";
import type { WatcherCard } from "../../generated/protocol";
import { useLive } from "../hooks";
import { Switch, Time, When } from "../parts";
import { hub } from "../worker";

export function Watchers(): VNode {
  return (
    <When loaded={useLive(() => hub("showWatchers", {}))}>
      {({ monitors, scripts, adapters }) => (
        <>
          <Kind
            title="Monitors"
            about="A monitor reports when a page changes. Agents add them."
            cards={monitors}
            set={(name, on) => hub("switchWatcher", { kind: "monitor", name, on })}
          />
          <Kind
            title="Scripts"
            about="A script runs on each page of a site. Agents with the full preset add them."
            cards={scripts}
            set={(name, on) => hub("switchWatcher", { kind: "script", name, on })}
          />
          <Kind
            title="Site adapters"
            about="An adapter reads its site's open tabs. Agents see what it reports, private messages included."
            cards={adapters}
            set={(name, on) => hub("configure", { set: "adapter", name, on })}
          />
        </>
      )}
    </When>
  );
}

function Kind(props: {
  title: string;
  about: string;
  cards: WatcherCard[];
  set: (name: string, on: boolean) => Promise<unknown>;
}): VNode {
  const { title, about, cards, set } = props;
  return (
    <section>
      <h2>
        {title} <small>{about}</small>
      </h2>
      <ul class="card rows">
        {cards.map(({ name, place, detail, on, lastRun, error }) => (
          <li key={name}>
            <header>
              <div>
                <strong>{name}</strong> <span class="muted">{place}</span>
                <p class="muted">
                  {detail}
                  {lastRun && " · last ran "}
                  {lastRun && <Time at={lastRun} />}
                </p>
                {error && <p class="banner bad">{error}</p>}
              </div>
              <Switch label={`${title}: ${name}`} on={on} set={(next) => set(name, next)} />
            </header>
          </li>
        ))}
        {cards.length === 0 && <li class="muted">None yet.</li>}
      </ul>
    </section>
  );
}
