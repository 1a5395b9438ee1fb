/** Who ran what, where, and with what outcome. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditCard } from "../../generated/protocol";
import { useLive, useSettled } from "../hooks";
import { Empty, Search, Tag, Time, When } from "../parts";
import { hub } from "../worker";

export function Audit(): VNode {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  return (
    <>
      <Search label="Filter the log" value={typed} set={setTyped} />
      <When loaded={useLive(() => hub("showAudit", { query }), [query])}>
        {(lines) =>
          lines.length > 0 ? (
            <Lines lines={lines} />
          ) : (
            <Empty title={query ? "No line matches" : "No calls yet"}>
              Every call is listed here, and the filter searches them all. What was typed is never
              kept.
            </Empty>
          )
        }
      </When>
    </>
  );
}

function Lines({ lines }: { lines: AuditCard[] }): VNode {
  return (
    <div class="card">
      <table class="audit">
        <thead>
          <tr>
            {["Time", "Who", "What", "Sites", "Outcome"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ at, count, client, command, sites, outcome }, index) => (
            <tr key={index}>
              <td class="muted">
                <Time at={at} />
              </td>
              <td>{client}</td>
              <td>
                {command}{" "}
                {count > 1 && <span class="muted">×&nbsp;{count.toLocaleString("en")}</span>}
              </td>
              <td class="sites">{sites.join(", ")}</td>
              <td>
                <Tag tone={outcome === "ok" ? "good" : "bad"}>{outcome}</Tag>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
