/** The tabs as a plan would leave them. A tab is dragged to another group, or picked and moved. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GroupStyle, PlanDrawing, TabRun } from "../../generated/protocol";
import { moveByArrows } from "../parts";
import { chip, type Look, More } from "../tabs";
import { type Amendment, type Edit, UNGROUPED } from "./edits";
import { GroupForm, MoveForm } from "./forms";

/** The tab or the group whose form is open. A group goes by its first tab, as names may repeat. */
type Picked = { tab: number } | { groupOf: number };

interface Editor {
  look: Look;
  /** The named groups, once each. */
  groups: GroupStyle[];
  leavesLoose: boolean;
  picked: Picked | undefined;
  pick: (picked: Picked | undefined) => void;
  /** Closes the form, and gives the keyboard's focus back to what it was about. */
  finish: (amendment?: Amendment) => void;
  dragged: { current: number | undefined };
}

export function Layout(props: { drawing: PlanDrawing; look: Look; edit: Edit }): VNode {
  const { drawing, look, edit } = props;
  const [picked, pick] = useState<Picked>();
  const [returning, setReturning] = useState<Picked>();
  const root = useRef<HTMLDivElement>(null);
  const dragged = useRef<number | undefined>(undefined);

  // An edit draws the tab anew in another list, which drops the focus.
  useLayoutEffect(() => {
    const isFree = document.activeElement === document.body;
    if (returning && isFree) controlOf(returning, root.current)?.focus();
  }, [returning, drawing]);

  const named = drawing.after.flat().flatMap(({ group }) => (group?.title ? group : []));
  const editor: Editor = {
    look,
    groups: [...new Map(named.map((group) => [group.title, group])).values()],
    leavesLoose: drawing.leavesLoose,
    picked,
    pick,
    dragged,
    finish: (amendment) => {
      setReturning(picked && { ...picked });
      pick(undefined);
      if (amendment) void edit(amendment);
    },
  };
  return (
    <div ref={root}>
      {drawing.after.map((runs, window) => (
        <div key={window} class={look.titles ? "strip titled" : "strip"}>
          {runs.map((run) => (
            <Run key={run.tabs.shown[0]?.id} run={run} editor={editor} />
          ))}
        </div>
      ))}
    </div>
  );
}

function controlOf(picked: Picked, root: Element | null): HTMLElement | null | undefined {
  const id = "tab" in picked ? picked.tab : picked.groupOf;
  const tab = root?.querySelector<HTMLElement>(`[data-row="${id}"]`);
  return "tab" in picked ? tab : (tab?.closest("ul")?.querySelector("button.name") ?? tab);
}

function Run({ run: { group, tabs }, editor }: { run: TabRun; editor: Editor }): VNode {
  const { look, picked, pick, finish, dragged } = editor;
  const [isOver, setOver] = useState(false);
  const first = tabs.shown[0];
  const isPinned = first?.pinned === true;
  const target = group ? group.title : editor.leavesLoose && !isPinned ? UNGROUPED : "";
  const accepts = (): boolean =>
    target !== "" &&
    dragged.current !== undefined &&
    tabs.shown.every(({ id }) => id !== dragged.current);
  const isGroupPicked = picked !== undefined && "groupOf" in picked && picked.groupOf === first?.id;
  const name = group && (
    <>
      <bdi>{group.title || "Group"}</bdi> <span>{tabs.total}</span>
    </>
  );
  return (
    <ul
      class={`run ${group ? `group ${group.color}` : ""} ${isOver ? "over" : ""}`}
      onKeyDown={(event) => (event.key === "Escape" && picked ? finish() : moveByArrows(event))}
      onDragOver={(event) => {
        if (!accepts()) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        const tab = dragged.current;
        if (tab !== undefined && accepts())
          finish({ categories: [{ name: target, tabIds: [tab] }] });
      }}
    >
      {group && (
        <li class="heading">
          {group.title && first ? (
            <button
              type="button"
              class="name"
              aria-label={`Edit group ${group.title} ${tabs.total}`}
              aria-expanded={isGroupPicked}
              onClick={() => pick(isGroupPicked ? undefined : { groupOf: first.id })}
            >
              {name}
            </button>
          ) : (
            <span class="name">{name}</span>
          )}
        </li>
      )}
      {group && isGroupPicked && <GroupForm group={group} groups={editor.groups} done={finish} />}
      {tabs.shown.flatMap((tab) => {
        const face = chip(tab, look);
        if (isPinned) return <li key={tab.id} {...face} />;
        const isPicked = picked !== undefined && "tab" in picked && picked.tab === tab.id;
        return [
          <li key={tab.id} class={face.class.includes("titled") ? "slot titled" : "slot"}>
            <button
              {...face}
              type="button"
              draggable
              data-row={tab.id}
              tabIndex={tab === first ? 0 : -1}
              aria-expanded={isPicked}
              onClick={() => pick(isPicked ? undefined : { tab: tab.id })}
              onDragStart={(event) => {
                dragged.current = tab.id;
                // A private type, or a drop on the page beside it would type or open something.
                event.dataTransfer?.setData("application/x-agentic-tabs", "");
              }}
              onDragEnd={() => {
                dragged.current = undefined;
              }}
            />
          </li>,
          isPicked && (
            <MoveForm
              key="move"
              tab={tab}
              groups={editor.groups.filter(({ title }) => title !== group?.title)}
              mayUngroup={editor.leavesLoose && group !== null}
              done={finish}
            />
          ),
        ];
      })}
      <More tabs={tabs} />
    </ul>
  );
}
