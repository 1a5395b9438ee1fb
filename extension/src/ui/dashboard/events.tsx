/** Events from monitors, scripts and adapters, as they come. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EventCard } from "../../generated/protocol";
import { useLive } from "../hooks";
import { Empty, hasWords, Search, Tag, Time, When } from "../parts";
import { hub } from "../worker";

export function Events(): VNode {
  const [query, setQuery] = useState("");
  const isWanted = ({ source, slug, eventType, data }: EventCard): boolean =>
    hasWords(query, source, slug ?? "", eventType, data);
  return (
    <>
      <Search label="Filter events" value={query} set={setQuery} />
      <When loaded={useLive(() => hub("showEvents", {}))}>
        {(events) =>
          events.some(isWanted) ? (
            <ul class="card rows">
              {events.filter(isWanted).map((event) => (
                <Row key={event.id} event={event} />
              ))}
            </ul>
          ) : (
            <Empty title={events.length > 0 ? "No event matches" : "No events yet"}>
              Ask an agent to tell you when a page changes, or switch on a site adapter under{" "}
              <a href="#watchers">Watchers</a>.
            </Empty>
          )
        }
      </When>
    </>
  );
}

function Row({ event: { at, source, slug, eventType, data } }: { event: EventCard }): VNode {
  return (
    <li>
      <header>
        <div>
          <strong>{slug ?? source}</strong> <Tag>{eventType}</Tag>{" "}
          {slug && <span class="muted">{source}</span>}
        </div>
        <span class="muted">
          <Time at={at} />
        </span>
      </header>
      <dl class="fields">
        {fieldsOf(JSON.parse(data)).map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd dir="auto">{value}</dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

function fieldsOf(data: unknown): [name: string, value: string][] {
  const isRecord = typeof data === "object" && data !== null && !Array.isArray(data);
  return Object.entries(isRecord ? data : { data }).map(([name, value]) => [name, show(value)]);
}

/** Text as it is, and a list one item a line. */
function show(value: unknown): string {
  if (Array.isArray(value) && value.length > 0) return value.map(show).join("\n");
  return typeof value === "string" ? value : JSON.stringify(value);
}
