/** The side panel. */

import { render, type VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ProjectCard } from "../../generated/protocol";
import type { Status } from "../../messages/types";
import { type OpenTabs, readOpenTabs } from "../browser";
import { guardClicks } from "../click-guard";
import { act, useHeld, useLive } from "../hooks";
import { Action, Setting } from "../parts";
import { Waiting } from "../plans";
import { tidy } from "../plans/tidy";
import { Projects } from "../projects";
import { AutoFile, Notices, Obstacles, Pause } from "../state";
import { useAdvice, useOpenTabs } from "../use-tabs";
import { ADD_AN_AGENT, tally } from "../wording";
import { hub, status, undo } from "../worker";
import { Agents } from "./agents";
import { onWish } from "./intent";
import { Loose } from "./loose";
import { Finder } from "./search";

const NO_PROJECTS: ProjectCard[] = [];
const ADVICE_DELAY_MS_PER_TAB = 0.5;

function Panel({ first }: { first: OpenTabs }): VNode {
  const open = useOpenTabs(first);
  const { data: state } = useLive(status);
  const [isSearching, setSearching] = useState(false);
  // Advice keeps the browser busy, and a person who came to search is about to type.
  const isIdle = useHeld(!isSearching, open.tabs.length * ADVICE_DELAY_MS_PER_TAB);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    box.current?.focus();
    onWish((wish) => {
      if (wish === "tidy") return void act(async () => tidy((await status()).id));
      focus();
      box.current?.focus();
      box.current?.select();
    });
  }, []);
  return (
    <main>
      <h1 class="unseen" tabIndex={-1}>
        Agentic Tabs
      </h1>
      <Finder open={open} state={state} box={box} onSearching={setSearching} />
      {/* Hidden and not removed, so that a half-typed note outlasts a search. */}
      <div class="home" hidden={isSearching}>
        {useMemo(
          () => (
            <Home open={open} state={state} isIdle={isIdle} />
          ),
          [open, state, isIdle],
        )}
      </div>
      {state && <Notices state={state} />}
    </main>
  );
}

function Home(props: { open: OpenTabs; state: Status | undefined; isIdle: boolean }): VNode {
  const { open, state, isIdle } = props;
  const overview = state?.overview;
  const connected = overview !== undefined;
  const browser = overview && !state.paused && !overview.brokenSettings ? state.id : undefined;
  const approvals = useLive(() => hub("showApprovals", {}), [connected]).data;
  const projects = useLive(() => hub("showProjects", {}), [connected]).data ?? NO_PROJECTS;
  const advice = useAdvice(open, true, [browser, projects], isIdle);
  const last = overview?.undo;
  return (
    <>
      <div class="summary">
        <p>{tally(open.tabs, advice?.copyCount)}</p>
        <Action kind="primary" held={!browser} work={() => tidy(browser ?? "")}>
          Tidy
        </Action>
      </div>
      {browser && last && (
        <div class="summary">
          <p class="muted">{last.headline}</p>
          <Action label={`Undo: ${last.headline}`} work={() => undo(last)}>
            Undo
          </Action>
        </div>
      )}
      {state && <Obstacles state={state} />}
      {connected && approvals && <Waiting approvals={approvals} compact />}
      {overview && overview.agents.length > 0 && <Agents agents={overview.agents} open={open} />}
      <section>
        <h2>Projects and groups</h2>
        <Projects open={open} projects={projects} browser={browser} />
      </section>
      <Loose open={open} suggestions={(browser && advice?.suggestions) || []} />
      {state && <Settings state={state} />}
    </>
  );
}

function Settings({ state }: { state: Status }): VNode {
  const { overview } = state;
  return (
    <section class="settings">
      <h2>Settings</h2>
      {overview && (
        <>
          <AutoFile overview={overview} />
          <Setting
            label="Save sessions"
            on={overview.savesSessions}
            set={(on) => hub("configure", { set: "sessions", on })}
          >
            Search finds the tabs that you close by hand. Agents can search them too.
          </Setting>
        </>
      )}
      <Pause state={state} />
      {overview?.hasMetAgent === false && <p class="muted">{ADD_AN_AGENT}</p>}
      <Action work={() => chrome.runtime.openOptionsPage()}>Open dashboard</Action>
    </section>
  );
}

guardClicks();
// The worker and the hub are asked only afterwards, so that the tabs show at once.
void readOpenTabs().then((first) => render(<Panel first={first} />, document.body));
