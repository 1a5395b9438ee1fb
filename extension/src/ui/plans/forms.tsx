/** The small forms that open under a plan's tab or group. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Color, GroupStyle, TabChip } from "../../generated/protocol";
import { type Amendment, UNGROUPED } from "./edits";

const COLORS: Color[] = [
  "grey",
  "blue",
  "red",
  "yellow",
  "green",
  "pink",
  "purple",
  "cyan",
  "orange",
];

type Done = (amendment?: Amendment) => void;

export function MoveForm(props: {
  tab: TabChip;
  groups: GroupStyle[];
  mayUngroup: boolean;
  done: Done;
}): VNode {
  const { tab, groups, done } = props;
  const move = (name: string): void => done({ categories: [{ name, tabIds: [tab.id] }] });
  return (
    <li class="form">
      <p class="clip">
        Move <bdi>{tab.title || tab.url}</bdi> to
      </p>
      <div class="options">
        <Groups verb="Move to" groups={groups} choose={move} />
        {props.mayUngroup && (
          <button type="button" onClick={() => move(UNGROUPED)}>
            No group
          </button>
        )}
      </div>
      <Name label="New group" first="" button="Move" submit={move} />
    </li>
  );
}

export function GroupForm(props: { group: GroupStyle; groups: GroupStyle[]; done: Done }): VNode {
  const { group, done } = props;
  const name = group.title;
  const rename = (to: string): void =>
    done(to === name ? undefined : { categories: [{ name, rename: to }] });
  const others = props.groups.filter(({ title }) => title !== name);
  return (
    <li class="form">
      <Name label="Group name" first={name} button="Rename" submit={rename} />
      <div class="options">
        {COLORS.map((color) => (
          <button
            key={color}
            type="button"
            class={`swatch ${color}`}
            aria-label={`Colour ${color}`}
            aria-pressed={color === group.color}
            onClick={() => done({ categories: [{ name, color }] })}
          />
        ))}
      </div>
      {others.length > 0 && (
        <>
          <p>Merge into</p>
          <div class="options">
            <Groups verb="Merge into" groups={others} choose={rename} />
          </div>
        </>
      )}
    </li>
  );
}

function Groups(props: {
  verb: string;
  groups: GroupStyle[];
  choose: (title: string) => void;
}): VNode {
  return (
    <>
      {props.groups.map(({ title, color }) => (
        <button
          key={title}
          type="button"
          class={`dotted clip ${color}`}
          aria-label={`${props.verb} ${title}`}
          onClick={() => props.choose(title)}
        >
          {title}
        </button>
      ))}
    </>
  );
}

function Name(props: {
  label: string;
  first: string;
  button: string;
  submit: (name: string) => void;
}): VNode {
  const [name, setName] = useState(props.first);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    form.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        props.submit(name.trim());
      }}
    >
      <input
        required
        pattern=".*\S.*"
        maxLength={80}
        aria-label={props.label}
        placeholder={props.label}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button type="submit">{props.button}</button>
    </form>
  );
}
