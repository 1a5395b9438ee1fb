/** A plan's tabs before and after, with the choices that shape it. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PlanCard, PlanDrawing } from "../../generated/protocol";
import { Search } from "../parts";
import { isFound, Strip } from "../tabs";
import { count } from "../wording";
import { Closing } from "./closing";
import type { Edit } from "./edits";
import { Layout } from "./layout";

/** A larger plan starts with icons only. */
const MAX_TITLED = 60;

export function Drawing(props: {
  plan: PlanCard;
  drawing: PlanDrawing;
  edit: Edit;
  compact: boolean;
}): VNode {
  const { plan, drawing, edit, compact } = props;
  const [titles, setTitles] = useState(plan.tabCount <= MAX_TITLED);
  const [query, setQuery] = useState("");
  const look = { titles, query };
  const drawn = (compact ? drawing.after : drawing.before).flat().flatMap(({ tabs }) => tabs.shown);
  const found = drawn.filter((tab) => isFound(tab, query)).length;
  return (
    <>
      <div class="tools">
        <Choice
          label="Where the tabs go"
          options={{ "in-place": "In place", auto: "One window" }}
          chosen={drawing.destination === "new" ? "auto" : drawing.destination}
          choose={(destination) => edit({ destination })}
        />
        {plan.own && (
          <Choice
            label="How the tabs are grouped"
            options={{ topic: "By topic", site: "By site" }}
            chosen={drawing.by}
            choose={(by) => edit({ by })}
          />
        )}
        <div class="finder">
          <label>
            <input type="checkbox" checked={titles} onChange={() => setTitles(!titles)} /> Titles
          </label>
          <Search label="Find a tab" value={query} set={setQuery} />
          <span class="muted" role="status">
            {query.trim() && `${found.toLocaleString("en")} found`}
          </span>
        </div>
      </div>
      <p class="muted hint">Drag a tab to another group, or choose a tab or a name to change it.</p>
      {drawing.warnings.map((warning) => (
        <p key={warning} class="banner">
          {warning}
        </p>
      ))}
      <div class="sides">
        {!compact && (
          <div class="before">
            <h3>
              Before{" "}
              <small>
                {count(plan.tabCount, "tab")} in {count(plan.windowCount, "window")}
              </small>
            </h3>
            {drawing.before.map((runs) => (
              <Strip key={runs[0]?.tabs.shown[0]?.id} runs={runs} look={look} />
            ))}
          </div>
        )}
        <div class="after">
          <h3>
            After{" "}
            <small>
              {count(plan.tabCount - plan.duplicateCount - plan.closingCount, "tab")} in{" "}
              {count(drawing.after.length, "window")}, {count(plan.groupCount, "group")}
            </small>
          </h3>
          <Layout drawing={drawing} look={look} edit={edit} />
        </div>
      </div>
      <Closing drawing={drawing} copyCount={plan.duplicateCount} edit={edit} />
    </>
  );
}

function Choice(props: {
  label: string;
  options: Record<string, string>;
  chosen: string | null;
  choose: (option: string) => void;
}): VNode {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {Object.entries(props.options).map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.chosen}
          onClick={() => option !== props.chosen && props.choose(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}
