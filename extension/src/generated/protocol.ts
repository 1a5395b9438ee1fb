// Generated from crates/protocol by `cargo xtask codegen`. Do not edit.

export const PROTOCOL: number = 1;
export const DEFAULT_BRIDGE_PORT: number = 32146;
export const MAX_MESSAGE_BYTES: number = 33554432;

export interface BrowserCalls {
  ping: { request: Ping; reply: null };
  snapshot: { request: TakeSnapshot; reply: Snapshot<TabKey> };
  openWindow: { request: OpenWindow; reply: OpenedWindow };
  openTabs: { request: OpenTabs; reply: Array<Opening> };
  moveTabs: { request: MoveTabs; reply: null };
  moveGroup: { request: MoveGroup; reply: null };
  setTabs: { request: SetTabs; reply: null };
  groupTabs: { request: GroupTabs; reply: null };
  ungroupTabs: { request: UngroupTabs; reply: null };
  styleGroup: { request: StyleGroup; reply: null };
  closeTabs: { request: CloseTabs; reply: Array<LeftOpen> };
  checkEdits: { request: CheckEdits; reply: Array<Edits> };
  readText: { request: ReadText; reply: PageText };
}

export interface HubCalls {
  introduce: { request: Introduce; reply: HubInfo };
  run: { request: Run; reply: Outcome };
  eraseHistory: { request: EraseHistory; reply: number };
  stop: { request: Stop; reply: null };
}

export type Bounds = { left: number, top: number, width: number, height: number, state: WindowState, };

export type BrowserInfo = { 
/**
 * Names the browser profile, for as long as the extension is installed.
 */
id: string, 
/**
 * Changes when the browser restarts, and with it the meaning of every tab key.
 */
session: string, paused: boolean, };

export type CheckEdits = { tabs: Array<TabKey>, };

export type CloseTabs = { tabs: Array<Closing>, 
/**
 * If one URL has changed, close nothing and fail with `TAB_CHANGED`.
 */
allOrNothing: boolean, };

export type Closing = { target: TabAt, 
/**
 * A duplicate closes only while its keeper shows this URL.
 */
keeper: TabAt | null, };

export type Color = "grey" | "blue" | "red" | "yellow" | "green" | "pink" | "purple" | "cyan" | "orange";

export type Edits = "none" | "unsaved" | "noAnswer";

export type EraseHistory = Record<symbol, never>;

export type ErrorCode = "INVALID_ARGUMENT" | "NOT_CONNECTED" | "TIMEOUT" | "COMMAND_FAILED" | "OUTCOME_UNKNOWN" | "PAUSED" | "DENIED" | "BUSY" | "LIMIT_EXCEEDED" | "NOT_FOUND" | "AMBIGUOUS" | "TAB_CHANGED" | "TAB_CLAIMED" | "TAB_ASLEEP" | "PAGE_PROTECTED" | "DIALOG_OPEN" | "SECRET_FIELD" | "PLAN_EXPIRED" | "PLAN_STALE" | "VERIFICATION_FAILED" | "STORAGE_FAILED";

export type FrameText = { 
/**
 * The frame's URL, or its origin if the URL says nothing, as `about:blank` does.
 */
url: string, text: string, };

export type Group = { 
/**
 * The group's id.
 */
id: GroupId, 
/**
 * How it looks.
 */
style: GroupStyle, };

export type GroupId = number;

export type GroupStyle = { 
/**
 * Its name, which may be empty.
 */
title: string, 
/**
 * Its colour.
 */
color: Color, 
/**
 * Whether its tabs are folded away.
 */
collapsed: boolean, };

export type GroupTabs = { tabs: Array<TabKey>, join: TabKey | null, };

export type HubInfo = { version: string, pid: number, };

export type Introduce = { 
/**
 * The agent's or the browser's name.
 */
name: string, version: string, protocol: number, browser: BrowserInfo | null, };

export type LeftOpen = { tab: TabKey, reason: OpenReason, };

export type MoveGroup = { member: TabKey, window: WindowId, };

export type MoveTabs = { tabs: Array<TabKey>, window: WindowId, 
/**
 * The end, if absent.
 */
index: number | null, };

export type OpenReason = "changed" | "prompting";

export type OpenTabs = { urls: Array<string>, window: WindowId | null, 
/**
 * Discard each tab once it has loaded.
 */
sleep: boolean, };

export type OpenWindow = { tab: TabKey | null, bounds: Bounds | null, };

export type OpenedWindow = { window: WindowId, tab: TabKey, };

export type Opening = { "opened": TabKey } | { "refused": string };

export type Outcome = { data: unknown, text: string, };

export type PageText = { title: string, 
/**
 * The top frame first.
 */
frames: Array<FrameText>, };

export type Ping = Record<symbol, never>;

export type ReadText = { tab: TabKey, wake: boolean, };

export type Run = { command: string, args: unknown, };

export type SetTabs = { tabs: Array<TabKey>, state: TabState, };

export type Snapshot<I = TabId> = { 
/**
 * Oldest first.
 */
windows: Array<Window<I>>, };

export type Stop = Record<symbol, never>;

export type StyleGroup = { member: TabKey, style: GroupStyle, };

export type Tab<I = TabId> = { 
/**
 * The tab's id.
 */
id: I, 
/**
 * The page it shows, or the one it is on its way to.
 */
url: string, 
/**
 * The page's title.
 */
title: string, 
/**
 * The group that holds it.
 */
group: GroupId | null, 
/**
 * Pinned to the left of the strip.
 */
pinned: boolean, 
/**
 * The tab that its window shows.
 */
active: boolean, 
/**
 * Playing sound.
 */
audible: boolean, 
/**
 * Silenced.
 */
muted: boolean, 
/**
 * Discarded, or not loaded since the browser started.
 */
asleep: boolean, 
/**
 * Still loading, so its URL may yet change.
 */
loading: boolean, 
/**
 * When it was last active, in seconds since 1970.
 */
lastUsed: number, };

export type TabAt = { tab: TabKey, url: string, };

export type TabId = number;

export type TabKey = number;

export type TabState = "pinned" | "unpinned" | "muted" | "unmuted" | "active" | "asleep";

export type TakeSnapshot = Record<symbol, never>;

export type UngroupTabs = { tabs: Array<TabKey>, };

export type Window<I = TabId> = { 
/**
 * The window's id.
 */
id: WindowId, 
/**
 * Whether this is the window that the person used last.
 */
focused: boolean, 
/**
 * Its place on the screen.
 */
bounds: Bounds | null, 
/**
 * Left to right, pinned tabs first.
 */
tabs: Array<Tab<I>>, 
/**
 * The groups that its tabs name.
 */
groups: Array<Group>, };

export type WindowId = number;

export type WindowState = "normal" | "minimized" | "maximized";
