/** The dashboard's frame: navigation and the state of the connection. */

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PendingApprovals } from "../../generated/protocol";
import type { Status } from "../../messages/types";
import { type OpenTabs, readOpenTabs } from "../browser";
import { guardClicks } from "../click-guard";
import { type Loaded, useLive } from "../hooks";
import { focusHeading } from "../parts";
import { Notices, Obstacles, Pause } from "../state";
import { useOpenTabs } from "../use-tabs";
import { describe, stateOf } from "../wording";
import { hub, status } from "../worker";
import { Access } from "./access";
import { Audit } from "./audit";
import { Events } from "./events";
import { History } from "./history";
import { Plans } from "./plans";
import { ProjectsPane } from "./projects";
import { Sessions } from "./sessions";
import { Stashes } from "./stashes";
import { Watchers } from "./watchers";

interface Shared {
  approvals: Loaded<PendingApprovals>;
  browser: string;
  state: Status;
  open: OpenTabs;
}

const PANES = {
  plans: { title: "Plans", Pane: Plans },
  projects: { title: "Projects", Pane: ProjectsPane },
  history: { title: "History", Pane: History },
  stashes: { title: "Stashes", Pane: Stashes },
  sessions: { title: "Sessions", Pane: Sessions },
  events: { title: "Events", Pane: Events },
  watchers: { title: "Watchers", Pane: Watchers },
  access: { title: "Access", Pane: Access },
  audit: { title: "Audit log", Pane: Audit },
} satisfies Record<string, { title: string; Pane: (shared: Shared) => VNode }>;

type PaneId = keyof typeof PANES;

function paneInAddress(): PaneId {
  const id = location.hash.slice(1);
  return Object.hasOwn(PANES, id) ? (id as PaneId) : "plans";
}

function Dashboard({ first }: { first: OpenTabs }): VNode | null {
  const [current, setCurrent] = useState(paneInAddress);
  const open = useOpenTabs(first);
  const { data: state } = useLive(status);
  const connected = state?.link === "connected";
  const approvals = useLive(() => hub("showApprovals", {}), [connected]);
  const { title, Pane } = PANES[current];
  const pending =
    connected && approvals.data ? approvals.data.plans.length + approvals.data.requests.length : 0;

  useEffect(() => {
    addEventListener("hashchange", () => {
      setCurrent(paneInAddress());
      focusHeading();
    });
  }, []);
  useEffect(() => {
    document.title = `${title} · Agentic Tabs`;
  }, [title]);

  if (!state) return null;
  return (
    <>
      <Sidebar current={current} pending={pending} state={state} />
      <main>
        <h1 tabIndex={-1}>{title}</h1>
        <Obstacles state={state} />
        {connected && <Pane approvals={approvals} browser={state.id} state={state} open={open} />}
        <Notices state={state} />
      </main>
    </>
  );
}

function Sidebar(props: { current: PaneId; pending: number; state: Status }): VNode {
  const { current, pending, state } = props;
  return (
    <header class="sidebar">
      <p class="brand">
        <img src="icon-128.png" alt="" width="24" height="24" /> Agentic Tabs
      </p>
      <nav aria-label="Dashboard">
        {Object.entries(PANES).map(([id, { title }]) => (
          <a key={id} href={`#${id}`} aria-current={id === current ? "page" : undefined}>
            {title} {id === "plans" && pending > 0 && <span class="count">{pending}</span>}
          </a>
        ))}
      </nav>
      <div class="state" data-state={stateOf(state)}>
        <p class="status" role="status">
          {describe(state)[0]}
        </p>
        <Pause state={state} />
      </div>
    </header>
  );
}

guardClicks();
void readOpenTabs().then((first) => render(<Dashboard first={first} />, document.body));
