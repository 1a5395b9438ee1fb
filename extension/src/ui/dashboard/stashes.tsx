/** Stashes: search them, and restore all or part of one. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { StashCard } from "../../generated/protocol";
import { useLive, useSettled } from "../hooks";
import { Action, Empty, Fold, Search, Time, When } from "../parts";
import { Tabs } from "../tabs";
import { count } from "../wording";
import { hub, perform } from "../worker";
import { Export, Import } from "./stash-files";

/** More tabs are opened only after a question. */
const MAX_UNASKED = 50;
const FIRST_ROWS = 100;
const MORE_ROWS = 500;
/** As many as the hub sends. */
const MAX_ROWS = 2000;

/** `browser` is this one, where the person expects the tabs to open. */
export function Stashes({ browser }: { browser: string }): VNode {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  // The cards and the words that found them arrive together, so Restore opens what is shown.
  const found = useLive(
    async () => ({ query, stashes: await hub("showStashes", { query }) }),
    [query],
  );
  return (
    <>
      <div class="bar">
        <Search label="Search stashed tabs" value={typed} set={setTyped} />
        <Import />
      </div>
      <When loaded={found}>
        {({ query, stashes }) =>
          stashes.length > 0 ? (
            <ul class="card rows">
              {stashes.map((stash) => (
                <Stash
                  key={stash.name}
                  stash={stash}
                  query={stash.matchCount === null ? "" : query}
                  browser={browser}
                />
              ))}
            </ul>
          ) : query ? (
            <Empty title="No stashed tab matches">Try fewer words, or part of an address.</Empty>
          ) : (
            <Empty title="No stashes yet">
              A stash keeps tabs for later. Add a page from its context menu, park a group, or
              import bookmarks, a list of links or another tab manager's export.
            </Empty>
          )
        }
      </When>
    </>
  );
}

interface Props {
  stash: StashCard;
  query: string;
  browser: string;
}

function Stash(props: Props): VNode {
  const { stash, query, browser } = props;
  const { name, savedAt, note, tabCount, matchCount } = stash;
  const [question, ask] = useState<"delete" | "restore">();
  const restored = count(matchCount ?? tabCount, "tab");
  const answers = {
    delete: async (): Promise<string> => {
      await perform("Deleting", "stash_delete", { name });
      return `Deleted ${name}. You can undo that under History.`;
    },
    restore: (): Promise<string> => {
      ask(undefined);
      return perform("Restoring", "stash_restore", { name, query, browser });
    },
  };
  const isMany = (matchCount ?? tabCount) > MAX_UNASKED;
  return (
    <li>
      <header>
        <div>
          <strong>
            <bdi>{name}</bdi>
          </strong>
          <p class="muted">
            {count(tabCount, "tab")} · saved <Time at={savedAt} />
          </p>
          {note && <p>{note}</p>}
        </div>
        <div class="actions">
          <button
            type="button"
            aria-label={question ? undefined : `Delete ${name}`}
            onClick={() => ask(question ? undefined : "delete")}
          >
            {question ? "Cancel" : "Delete"}
          </button>
          {question ? (
            <Action key={question} kind="danger" work={answers[question]}>
              {question === "delete" ? `Delete ${count(tabCount, "tab")}` : `Yes, open ${restored}`}
            </Action>
          ) : (
            <Action
              label={`Restore ${restored} of ${name}`}
              work={isMany ? async () => ask("restore") : answers.restore}
            >
              Restore {restored}
            </Action>
          )}
        </div>
      </header>
      <Fold
        summary={matchCount === null ? "Tabs and export" : `${matchCount} found`}
        open={query !== ""}
      >
        <Items {...props} />
        <Export name={name} />
      </Fold>
    </li>
  );
}

function Items({ stash: { name }, query, browser }: Props): VNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const items = useLive(() => hub("showStash", { name, query, limit }), [query, limit]);
  return (
    <When loaded={items}>
      {(tabs) => (
        <>
          <Tabs
            tabs={tabs}
            action={({ id, title, url }) => (
              <Action
                label={`Restore ${title || url}`}
                work={() => perform("Restoring", "stash_restore", { name, itemIds: [id], browser })}
              >
                Restore
              </Action>
            )}
          />
          {limit < Math.min(tabs.total, MAX_ROWS) && (
            <button type="button" class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
              Show more
            </button>
          )}
        </>
      )}
    </When>
  );
}
