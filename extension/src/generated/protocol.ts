// Generated from crates/protocol by `cargo xtask codegen`. Do not edit.

export const PROTOCOL: number = 2;
export const DEFAULT_BRIDGE_PORT: number = 32146;
export const EXTENSION_ORIGIN: string = "chrome-extension://hdgbpfdbnidmkfbhninfffcnpiibeklf";
export const MAX_UPLOAD_BYTES: number = 26214400;
export const URL_PREFIX_CHARS: number = 8192;
export const MAX_MESSAGE_BYTES: number = 33554432;

export interface BrowserCalls {
  ping: { request: Ping; reply: null };
  noteWaiting: { request: NoteWaiting; reply: null };
  noteMenus: { request: NoteMenus; reply: null };
  setPaused: { request: SetPaused; reply: null };
  snapshot: { request: TakeSnapshot; reply: Strips };
  readUrls: { request: ReadUrls; reply: Array<string> };
  openWindow: { request: OpenWindow; reply: OpenedWindow };
  openTabs: { request: OpenTabs; reply: Array<Opening> };
  moveTabs: { request: MoveTabs; reply: null };
  moveGroup: { request: MoveGroup; reply: null };
  setTabs: { request: SetTabs; reply: null };
  groupTabs: { request: GroupTabs; reply: null };
  ungroupTabs: { request: UngroupTabs; reply: null };
  styleGroup: { request: StyleGroup; reply: null };
  splitTabs: { request: SplitTabs; reply: null };
  unsplitTabs: { request: UnsplitTabs; reply: null };
  closeBlank: { request: CloseBlank; reply: null };
  closeTabs: { request: CloseTabs; reply: Array<LeftOpen> };
  discardTabs: { request: DiscardTabs; reply: Array<LeftOpen> };
  checkWork: { request: CheckWork; reply: Array<Work> };
  readText: { request: ReadText; reply: PageText };
  followProjects: { request: FollowProjects; reply: ProjectChanges };
  fileTabs: { request: FileTabs; reply: Array<TabKey> };
  recordTabs: { request: RecordTabs; reply: null };
  openPage: { request: OpenPage; reply: TabKey };
  locatePage: { request: LocatePage; reply: string };
  showPage: { request: ShowPage; reply: null };
  markOpened: { request: MarkOpened; reply: null };
  listOpened: { request: ListOpened; reply: Array<AgentTab> };
  releasePage: { request: ReleasePage; reply: null };
  readPage: { request: ReadPage; reply: PageView };
  collectRows: { request: CollectRows; reply: CollectedRows };
  findElements: { request: FindElements; reply: FoundElements };
  recallRef: { request: RecallRef; reply: Signals };
  describePage: { request: DescribePage; reply: PageState };
  act: { request: Act; reply: Effects };
  stageFile: { request: StageFile; reply: null };
  screenshot: { request: TakeScreenshot; reply: Image };
  evaluate: { request: Evaluate; reply: Evaluated };
  readConsole: { request: ReadConsole; reply: Log };
  readNetwork: { request: ReadNetwork; reply: Log };
  listPageTools: { request: ListPageTools; reply: Log };
  listPages: { request: ListPages; reply: Array<ListedPage> };
  observe: { request: Observe; reply: Observation | null };
  queryPage: { request: QueryPage; reply: QueryResult };
  queryUrl: { request: QueryUrl; reply: QueryResult };
  checkSyntax: { request: CheckSyntax; reply: string | null };
  runScript: { request: RunScript; reply: Ran };
  expectScripts: { request: ExpectScripts; reply: Array<ListedPage> };
  reconcileScripts: { request: ReconcileScripts; reply: Array<ScriptStart> };
}

export interface HubCalls {
  introduce: { request: Introduce; reply: HubInfo };
  run: { request: Run; reply: Outcome };
  eraseHistory: { request: EraseHistory; reply: number };
  eraseSessions: { request: EraseSessions; reply: null };
  findLeftovers: { request: FindLeftovers; reply: string | null };
  stop: { request: Stop; reply: null };
  showApprovals: { request: ShowApprovals; reply: PendingApprovals };
  showPlan: { request: ShowPlan; reply: PlanDrawing };
  showHistory: { request: ShowHistory; reply: Array<OperationCard> };
  showClosed: { request: ShowClosed; reply: TabList };
  showStashes: { request: ShowStashes; reply: Array<StashCard> };
  showStash: { request: ShowStash; reply: TabList };
  showSessions: { request: ShowSessions; reply: SavedSessions };
  showSession: { request: ShowSession; reply: Array<Array<TabRun>> };
  showEvents: { request: ShowEvents; reply: Array<EventCard> };
  showWatchers: { request: ShowWatchers; reply: Watchers };
  showAccess: { request: ShowAccess; reply: Access };
  showAudit: { request: ShowAudit; reply: Array<AuditCard> };
  decide: { request: Decide; reply: string };
  switchWatcher: { request: SwitchWatcher; reply: null };
  configure: { request: Configure; reply: null };
  showOverview: { request: ShowOverview; reply: Overview };
  showAdvice: { request: ShowAdvice; reply: TabAdvice };
  showProjects: { request: ShowProjects; reply: Array<ProjectCard> };
  identifyTab: { request: IdentifyTab; reply: number };
  perform: { request: Perform; reply: string };
  importStash: { request: ImportStash; reply: string };
  stopAgent: { request: StopAgent; reply: null };
  pauseBrowsers: { request: PauseBrowsers; reply: null };
  pageLoaded: { request: PageLoaded; reply: null };
  scriptEmitted: { request: ScriptEmitted; reply: null };
  projectsChanged: { request: ProjectsChanged; reply: null };
  tabsOpened: { request: TabsOpened; reply: null };
  tabsChanged: { request: TabsChanged; reply: Recorded | null };
}

export type Access = { agents: Array<AgentCard>, browsers: Array<BrowserCard>, preset: string, approval: boolean, 
/**
 * The rules for all clients, then for single ones.
 */
rules: Array<RuleCard>, settingsPath: string, 
/**
 * The settings are broken, so no agent may do anything, whatever the other fields say.
 */
broken: boolean, };

export type Act = { options: PageCallOptions, action: Action, 
/**
 * Another action follows at once: report alerts only, and leave the rest to that one.
 */
brief: boolean, 
/**
 * Find the target and stop.
 */
dryRun: boolean, 
/**
 * Act only while the tab is at one of these.
 */
origins: Array<string> | null, 
/**
 * Nobody is there to read a warning: a loose match or a refused form fails the step.
 */
inFlow: boolean, };

export type Action = { "kind": "load" } | { "kind": "navigate", url: string, } | { "kind": "back" } | { "kind": "forward" } | { "kind": "reload" } | { "kind": "wait", until: Condition, } | { "kind": "click", at: PointerTarget, button: Button, count: number, modifiers: Array<Modifier>, } | { "kind": "hover", at: PointerTarget, } | { "kind": "type", target: Target | null, text: string, append: boolean, keys: boolean, submit: boolean, } | { "kind": "select", target: Target, options: Array<string>, } | { "kind": "check", target: Target, checked: boolean, } | { "kind": "press", target: Target | null, chord: Chord, count: number, } | { "kind": "scroll", target: Target | null, way: Direction | null, pixels: number | null, } | { "kind": "drag", from: PointerTarget, to: DropTarget, } | { "kind": "selectText", target: Target | null, phrase: Phrase, } | { "kind": "replaceText", target: Target, phrase: Phrase, text: string, } | { "kind": "emulate", device: Device, } | { "kind": "callTool", name: string, input: string, } | { "kind": "askPerson", message: string, } | { "kind": "upload", target: Target, } | { "kind": "download", from: Source, } | { "kind": "answer", accept: boolean, text: string | null, };

export type AgentActivity = { name: string, 
/**
 * The command that it runs, or else the last that it ran.
 */
command: string | null, running: boolean, 
/**
 * The tab that it last used, if that is in this browser.
 */
tab: TabKey | null, 
/**
 * The person has stopped it.
 */
stopped: boolean, };

export type AgentCard = { name: string, preset: string, 
/**
 * The commands that it may run although its preset does not allow them.
 */
alsoAllowed: Array<string>, 
/**
 * The commands that it may not run although its preset allows them.
 */
denied: Array<string>, };

export type AgentTab = { tab: TabKey, 
/**
 * The person has looked at it, pinned it or moved it out of its group.
 */
takenOver: boolean, };

export type AuditCard = { at: string, 
/**
 * How many like calls it stands for, of which it is the latest.
 */
count: number, client: string, command: string, sites: Array<string>, outcome: string, };

export type Bounds = { left: number, top: number, width: number, height: number, state: WindowState, };

export type BrowserCard = { id: string, name: string, connected: boolean, paused: boolean, };

export type BrowserInfo = { 
/**
 * Names the browser profile, for as long as the extension is installed.
 */
id: string, 
/**
 * Changes when the browser restarts, and with it the meaning of every tab key.
 */
session: string, paused: boolean, quirks: Quirks, };

export type Button = "left" | "middle" | "right";

export type Cause = "cancelled" | "policy" | "awaitingApproval" | "declined" | "hubStopping" | "listsOptions" | "unknown";

export type Cell = { 
/**
 * The row itself, if absent.
 */
css: string | null, extract: Extract, };

export type CheckSyntax = { source: string, };

export type CheckWork = { tabs: Array<TabKey>, thaw: boolean, 
/**
 * How long to wait once no more tabs answer.
 */
patienceMs: number, };

export type Chord = { modifiers: Array<Modifier>, 
/**
 * One character, or a name from the DOM's list of keys.
 */
key: string, };

export type CloseBlank = { tab: TabKey, };

export type CloseTabs = { tabs: Array<Closing>, 
/**
 * If one URL has changed, close nothing and fail with `TAB_CHANGED`.
 */
allOrNothing: boolean, 
/**
 * The debugger may thaw a frozen tab, to check it.
 */
thaw: boolean, };

export type ClosedAlong = "window" | "tabs";

export type Closing = { target: TabAt, 
/**
 * A duplicate closes only while its keeper shows this URL.
 */
keeper: TabAt | null, 
/**
 * Check it for unsaved work once more, at the last moment.
 */
check: boolean, };

export type Code = { source: string, 
/**
 * It runs only on a page that passes each of these.
 */
sites: Array<Sites>, 
/**
 * It may fall back on the debugger when user scripts are off.
 */
debugger: boolean, };

export type CollectRows = { options: PageCallOptions, target: Target | null, limit: number, 
/**
 * The text of the last row that is wanted.
 */
until: string | null, };

export type CollectStop = "limit" | "until" | "time" | "size";

export type CollectedRows = { 
/**
 * Empty if the page names none.
 */
columns: Array<string>, rows: Array<Array<string>>, 
/**
 * How many rows the page says that there are.
 */
total: number | null, stoppedBy: CollectStop | null, };

export type Color = "grey" | "blue" | "red" | "yellow" | "green" | "pink" | "purple" | "cyan" | "orange";

export type ColorScheme = "light" | "dark";

export type Condition = { "kind": "text", text: string, target: Target | null, present: boolean, } | { "kind": "element", target: Target, state: ElementState, } | { "kind": "url", pattern: string, } | { "kind": "load" } | { "kind": "networkIdle" };

export type Configure = { "set": "preset", name: string, } | { "set": "approval", required: boolean, } | { "set": "sessions", on: boolean, } | { "set": "autoFile", on: boolean, } | { "set": "adapter", name: string, on: boolean, } | { "set": "dropException", client: string | null, command: string, };

export type Content = { "found": string } | { "absent": string } | { "problem": string };

export type CopyCard = { copy: TabChip, keeper: TabChip, reason: string, };

export type Decide = { id: string, approve: boolean, };

export type DescribePage = { options: PageCallOptions, };

export type Device = { width: number | null, height: number | null, mobile: boolean, colorScheme: ColorScheme | null, };

export type Dialog = { kind: string, message: string, };

export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

export type DiscardTabs = { tabs: Array<TabAt>, thaw: boolean, };

export type Download = { path: string, bytes: number, finished: boolean, };

export type DropTarget = { "at": PointerTarget } | { "offset": { x: number, y: number, } };

export type Effects = { 
/**
 * What was acted on, as it was before.
 */
element: Element | null, mends: Array<Mend>, 
/**
 * The input went to a secret field.
 */
secret: boolean, 
/**
 * The page that the tab went to. Absent if it stayed, or if it closed.
 */
arrived: PageInfo | null, 
/**
 * What the agent should know, in the extension's words.
 */
notes: Array<string>, 
/**
 * New and altered lines, or the top of a new page, in the page's words.
 */
changes: string, 
/**
 * The document changed, though in nothing that a read shows.
 */
restyled: boolean, 
/**
 * What a page's own tool returned.
 */
result: string | null, opened: Array<OpenedTab>, dialog: Dialog | null, downloads: Array<Download>, };

export type Element = { 
/**
 * Its line in an outline, such as `button "Save" [e12]`.
 */
line: string, signals: Signals, };

export type ElementState = "visible" | "hidden" | "enabled" | "disabled" | "checked" | "unchecked";

export type Emission = { eventType: string, 
/**
 * As JSON.
 */
data: string, };

export type EraseHistory = Record<symbol, never>;

export type EraseSessions = Record<symbol, never>;

export type ErrorCode = "INVALID_ARGUMENT" | "NOT_CONNECTED" | "TIMEOUT" | "COMMAND_FAILED" | "OUTCOME_UNKNOWN" | "PAUSED" | "DENIED" | "BUSY" | "LIMIT_EXCEEDED" | "NOT_FOUND" | "AMBIGUOUS" | "TAB_CHANGED" | "TAB_CLAIMED" | "TAB_ASLEEP" | "PAGE_PROTECTED" | "DIALOG_OPEN" | "SECRET_FIELD" | "PLAN_EXPIRED" | "PLAN_STALE" | "VERIFICATION_FAILED" | "STORAGE_FAILED";

export type Evaluate = { options: PageCallOptions, code: string, maxTokens: number, };

export type Evaluated = { 
/**
 * JSON where the value has a JSON form.
 */
text: string, charsLeft: number, };

export type EventCard = { id: string, at: string, source: string, eventType: string, slug: string | null, 
/**
 * As JSON.
 */
data: string, };

export type ExpectScripts = { domains: Array<string>, };

export type Extract = "text" | { "attribute": string } | "presence";

export type FileContent = { "kind": "start", name: string, mime: string, base64: string, } | { "kind": "more", base64: string, } | { "kind": "fetch", name: string, mime: string, url: string, };

export type FileTabs = { tabs: Array<TabAt>, join: TabKey | null, title: string, 
/**
 * For a new group.
 */
color: Color | null, };

export type FindElements = { options: PageCallOptions, target: Target, limit: number, };

export type FindLeftovers = Record<symbol, never>;

export type FirstTab = { "existing": TabKey } | { "page": PageToOpen } | "blank";

export type FollowProjects = { projects: Array<string>, 
/**
 * The changes up to this number are stored.
 */
handled: number, };

export type FoundElements = { total: number, elements: Array<Element>, };

export type FoundRow = { cells: Array<Array<string>>, };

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

export type GroupRename = { project: string, title: string, };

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

export type IdentifyTab = { browser: string, tab: TabKey, };

export type Image = { base64: string, width: number, height: number, 
/**
 * Image pixels to a CSS pixel.
 */
scale: number, 
/**
 * The page is taller than an image may be.
 */
cut: boolean, };

export type ImageFormat = "jpeg" | "png";

export type ImportStash = { 
/**
 * For a file that does not name its stash.
 */
name: string, base64: string, };

export type Introduce = { 
/**
 * The agent's or the browser's name.
 */
name: string, version: string, protocol: number, browser: BrowserInfo | null, };

export type LeftOpen = { tab: TabKey, reason: OpenReason, };

export type Lesson = { "joined": string } | { "left": string } | { "recolored": Color };

export type Level = "debug" | "info" | "warning" | "error";

export type ListOpened = { agent: string, };

export type ListPageTools = { options: PageCallOptions, filter: LogFilter, };

export type ListPages = { domains: Array<string>, 
/**
 * Also this tab, wherever it has gone.
 */
also: TabKey | null, };

export type ListedPage = { tab: TabKey, url: string, asleep: boolean, };

export type LoadedScript = { 
/**
 * Changes whenever the script is loaded again.
 */
version: number, code: Code, };

export type LocatePage = { tab: TabKey, };

export type Log = { total: number, 
/**
 * The latest that fit, oldest first.
 */
entries: Array<string>, };

export type LogFilter = { text: string | null, limit: number, 
/**
 * How many of the latest matches to pass over.
 */
offset: number, maxTokens: number, };

export type Lookup = { 
/**
 * The elements that make the rows. Without it, the page is the only row.
 */
each: string | null, cells: Array<Cell>, };

export type MarkOpened = { tab: TabKey, agent: string, };

export type Mend = { was: Signals, now: Signals, };

export type Modifier = "alt" | "control" | "meta" | "shift";

export type MoveGroup = { member: TabKey, window: WindowId, };

export type MoveTabs = { tabs: Array<TabKey>, window: WindowId, 
/**
 * The end, if absent.
 */
index: number | null, };

export type NoteMenus = { projects: Array<[string, Color | null]>, stashes: Array<string>, };

export type NoteWaiting = { count: number, };

export type Observation = { 
/**
 * Where the page ended up.
 */
url: string, revision: string, 
/**
 * The HTTP status, or 0.
 */
status: number, asksPassword: boolean, content: Content, };

export type Observe = { page: PageSource, sites: Array<Sites>, selector: string | null, script: Code | null, since: string | null, 
/**
 * Read even if the page is still at that revision.
 */
force: boolean, };

export type OpenPage = { url: string, active: boolean, 
/**
 * The title of the group to join or make.
 */
group: string | null, };

export type OpenReason = "changed" | "prompting" | "guarded" | "shown" | "shared" | { "holds": Work };

export type OpenTabs = { pages: Array<PageToOpen>, window: WindowId, 
/**
 * Make no request until a tab is shown.
 */
unloaded: boolean, };

export type OpenWindow = { first: FirstTab, bounds: Bounds | null, };

export type OpenedTab = { tab: TabKey, 
/**
 * Absent for a denied site.
 */
url: string | null, };

export type OpenedWindow = { window: WindowId, tab: TabKey, };

export type Opening = { "opened": TabKey } | { "refused": string };

export type OperationCard = { id: number, at: string, headline: string, client: string, browser: string | null, state: string, closedCount: number, 
/**
 * It took something back, so undoing it does that again.
 */
takesBack: boolean, undone: boolean, };

export type Outcome = { data: unknown, text: string, 
/**
 * JPEGs and PNGs, as base64.
 */
images?: Array<string>, };

export type Overview = { brokenSettings: string | null, 
/**
 * What a plain undo would take back.
 */
undo: Undoable | null, agents: Array<AgentActivity>, 
/**
 * An agent has connected at some time.
 */
hasMetAgent: boolean, autoFile: boolean, savesSessions: boolean, 
/**
 * The other connected browsers.
 */
others: Array<BrowserCard>, };

export type PageCallOptions = { tab: TabKey, 
/**
 * A frame must pass each of these. The gate adds the caller's rules.
 */
sites: Array<Sites>, 
/**
 * Never attach the debugger.
 */
pageEvents: boolean, 
/**
 * Typing into secret fields is allowed.
 */
secrets: boolean, timeoutMs: number, };

export type PageInfo = { url: string, title: string, };

export type PageLoaded = { tab: TabKey, url: string, };

export type PageSource = { "tab": TabKey } | { "url": string };

export type PageState = { page: PageInfo, loading: boolean, debugger: boolean, 
/**
 * While one is open, the page itself cannot be asked.
 */
dialog: Dialog | null, viewport: Viewport | null, focused: string | null, };

export type PageText = { title: string, 
/**
 * The top frame first.
 */
frames: Array<FrameText>, 
/**
 * Best first.
 */
passages: Array<string> | null, 
/**
 * Why a tab that was to be unloaded again was not.
 */
stillAwake: OpenReason | null, 
/**
 * Rows were left out, so a call that asks for more may get more.
 */
abridged: boolean, };

export type PageToOpen = { url: string, title: string, 
/**
 * An agent gave the address. Otherwise it is that of a tab which the person had.
 */
supplied: boolean, };

export type PageView = { page: PageInfo, text: string, cursor: string | null, linesLeft: number, 
/**
 * The rest of the page has not been scanned, so `lines_left` is an estimate.
 */
estimated: boolean, 
/**
 * The page is larger than a scan may be, and its end is missing.
 */
cut: boolean, };

export type PauseBrowsers = { paused: boolean, };

export type PendingApprovals = { requests: Array<RequestCard>, plans: Array<PlanCard>, 
/**
 * All agents wait for approval.
 */
approval: boolean, 
/**
 * The agents that wait for it even if the others do not.
 */
approvalFor: Array<string>, brokenSettings: string | null, };

export type Perform = { command: string, args: unknown, };

export type Phrase = { text: string, 
/**
 * Which of several, from 1.
 */
occurrence: number | null, };

export type Ping = Record<symbol, never>;

export type PlanCard = { id: string, 
/**
 * The id that it had before the person edited it.
 */
firstId: string, client: string, 
/**
 * The person asked for it.
 */
own: boolean, browser: string, browserId: string, expiresAt: string, 
/**
 * As for a request.
 */
agentLeavesAt: string | null, 
/**
 * An agent waits to apply it.
 */
awaited: boolean, tabCount: number, windowCount: number, groupCount: number, moveCount: number, duplicateCount: number, 
/**
 * The chosen and blank tabs that close too.
 */
closingCount: number, };

export type PlanDrawing = { 
/**
 * A strip for each window.
 */
before: Array<Array<TabRun>>, after: Array<Array<TabRun>>, duplicates: Array<CopyCard>, 
/**
 * The other tabs that close.
 */
closing: TabList, 
/**
 * The tabs that were asked to stay open.
 */
kept: Array<TabChip>, warnings: Array<string>, 
/**
 * As `plan_organization` takes them.
 */
by: string | null, destination: string, 
/**
 * A tab can be put in no group.
 */
leavesLoose: boolean, };

export type PointerTarget = { "element": Target } | { "point": { x: number, y: number, } };

export type ProjectCard = { name: string, color: Color | null, note: string, domains: Array<string>, keywords: Array<string>, parkedCount: number, };

export type ProjectChange = { number: number, project: string, lesson: Lesson, };

export type ProjectChanges = { 
/**
 * Oldest first.
 */
changes: Array<ProjectChange>, 
/**
 * Each is repeated until the project has the title as its name, or the group has gone.
 */
renames: Array<GroupRename>, };

export type ProjectsChanged = Record<symbol, never>;

export type QueryPage = { tab: TabKey, sites: Array<Sites>, lookups: Array<Lookup>, };

export type QueryResult = { url: string, title: string, 
/**
 * The HTTP status, or 0.
 */
status: number, 
/**
 * The rows of each lookup.
 */
found: Array<Array<FoundRow>>, };

export type QueryUrl = { url: string, sites: Array<Sites>, lookups: Array<Lookup>, };

export type Quirks = { 
/**
 * It may have tab stacks, as Vivaldi does.
 */
stacks: boolean, 
/**
 * A window may be a workspace, as in Edge.
 */
workspaces: boolean, 
/**
 * It stores a group's title without drawing it, as Chromium 145 does.
 */
undrawnTitles: boolean, };

export type Ran = { 
/**
 * As JSON. Absent if the code returned nothing.
 */
value: string | null, emitted: Array<Emission>, };

export type ReadConsole = { options: PageCallOptions, filter: LogFilter, 
/**
 * The least severe level to show.
 */
level: Level, };

export type ReadMode = "outline" | "text" | "controls";

export type ReadNetwork = { options: PageCallOptions, filter: LogFilter, failed: boolean, headers: boolean, 
/**
 * Give only the latest match, with the text of its response.
 */
body: boolean, };

export type ReadPage = { options: PageCallOptions, mode: ReadMode, query: string | null, target: Target | null, cursor: string | null, 
/**
 * Start at the top rather than at what is in view.
 */
fromTop: boolean, 
/**
 * For the whole reply, the title and the URL included.
 */
maxTokens: number, };

export type ReadText = { tab: TabKey, 
/**
 * A frame that fails one of these is left out, with all the frames in it.
 */
sites: Array<Sites>, wake: boolean, thaw: boolean, 
/**
 * If it had to be loaded, unload it again.
 */
sleepAfter: boolean, 
/**
 * Answer with the passages that match this, in place of the frames' text.
 */
query: string | null, 
/**
 * So many characters will do, which spares reading every row of a huge table.
 */
enough: number, };

export type ReadUrls = { tabs: Array<TabKey>, };

export type RecallRef = { tab: TabKey, number: number, };

export type ReconcileScripts = { tab: TabKey, scripts: Array<LoadedScript>, };

export type RecordTabs = { 
/**
 * The rules for what may be recorded. None turns recording off.
 */
sites: Array<Sites> | null, };

export type Recorded = { sites: Array<Sites>, 
/**
 * When the hub's copy of the recording began. If this changes, the copy was erased.
 */
since: number, };

export type RecordedChange = { 
/**
 * Names one unbroken recording, within which keys and ids hold.
 */
recording: string, at: number, change: StripChange, };

export type RecordedTab = { key: TabKey, window: WindowId, 
/**
 * Orders the tabs of a window. A move changes only that of the tab which moved.
 */
position: number, url: string, title: string, pinned: boolean, group: Group | null, };

export type ReleasePage = { tab: TabKey, };

export type RequestCard = { id: string, client: string, browser: string, command: string, 
/**
 * The headline of the operation that it would undo.
 */
undoes: string | null, closing: TabList, expiresAt: string, 
/**
 * When the agent's call ends unanswered, if that is before the request does.
 */
agentLeavesAt: string | null, };

export type RuleCard = { client: string | null, rules: string, 
/**
 * The commands of its `allow` list that go beyond the preset.
 */
exceptions: Array<string>, };

export type Run = { command: string, args: unknown, 
/**
 * The caller has no time limit of its own, so a wait for approval need not be cut short.
 */
patient?: boolean, };

export type RunScript = { tab: TabKey, code: Code, };

export type SavedSessions = { recording: boolean, retentionDays: number, 
/**
 * Newest first.
 */
sessions: Array<SessionCard>, };

export type ScriptEmitted = { version: number, tab: TabKey, url: string, emission: Emission, };

export type ScriptStart = { version: number, error: string | null, };

export type SessionCard = { id: number, at: string, reason: string, tabCount: number, };

export type SetPaused = { paused: boolean, };

export type SetTabs = { tabs: Array<TabKey>, state: TabState, };

export type ShowAccess = Record<symbol, never>;

export type ShowAdvice = { browser: string, 
/**
 * Also suggest groups for the loose tabs.
 */
suggest: boolean, };

export type ShowApprovals = Record<symbol, never>;

export type ShowAudit = { query: string, };

export type ShowClosed = { operation: number, };

export type ShowEvents = Record<symbol, never>;

export type ShowHistory = Record<symbol, never>;

export type ShowOverview = { browser: string, };

export type ShowPage = { tab: TabKey, };

export type ShowPlan = { id: string, };

export type ShowProjects = Record<symbol, never>;

export type ShowSession = { id: number, };

export type ShowSessions = Record<symbol, never>;

export type ShowStash = { name: string, query: string, limit: number, };

export type ShowStashes = { query: string, };

export type ShowWatchers = Record<symbol, never>;

export type Signals = { role: string, name: string, label?: string, testId?: string, placeholder?: string, id?: string, 
/**
 * The `name` attribute; for a checkbox or radio button with a value, `name=value`.
 */
fieldName?: string, href?: string, 
/**
 * The text of its row, if it is one of a kind. Empty if nothing tells them apart.
 */
row?: string, 
/**
 * The origin of its frame, if that is not the page's.
 */
frame?: string, 
/**
 * The selector that it was found by, if any.
 */
css?: string, 
/**
 * The words in it that were meant, if not all were. If they are the `name` too, they
 * identify it, whatever else it says.
 */
part?: string, 
/**
 * Texts of its row or surroundings, the most telling first.
 */
nearby: Array<string>, };

export type Sites = { 
/**
 * If not empty, only these.
 */
allow: Array<string>, deny: Array<string>, };

export type Source = { "click": Target } | { "url": string };

export type SplitTabs = { halves: [TabKey, TabKey], };

export type StageFile = { tab: TabKey, 
/**
 * Forget whatever an earlier upload left.
 */
afresh: boolean, content: FileContent, };

export type StashCard = { name: string, savedAt: string, note: string | null, tabCount: number, 
/**
 * How many tabs have the words, unless the name has them.
 */
matchCount: number | null, };

export type Stop = Record<symbol, never>;

export type StopAgent = { name: string, stopped: boolean, };

export type StripChange = { "kind": "open", tab: RecordedTab, } | { "kind": "closed", tab: RecordedTab, along: ClosedAlong | null, } | { "kind": "dropped", key: TabKey, } | { "kind": "window", id: WindowId, bounds: Bounds | null, } | { "kind": "stillRunning" };

export type Strips = { windows: Array<Window<TabKey>>, facts: TabFacts, };

export type StyleGroup = { member: TabKey, style: GroupStyle, };

export type Suggestion = { tab: TabKey, 
/**
 * What commands call the tab.
 */
id: number, group: GroupStyle, window: number | null, };

export type SwitchWatcher = { "kind": "monitor", name: string, on: boolean, } | { "kind": "script", name: string, on: boolean, };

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

export type TabAdvice = { copyCount: number, suggestions: Array<Suggestion>, };

export type TabAt = { tab: TabKey, 
/**
 * Its first [`URL_PREFIX_CHARS`] characters.
 */
url: string, };

export type TabChip = { 
/**
 * The tab's id, or that of its item in a stash.
 */
id: number, title: string, url: string, pinned: boolean, closing: boolean, };

export type TabFacts = { splits: Array<[TabKey, TabKey]>, 
/**
 * The browser lets extensions make a split view, and so mend one that a move has parted.
 */
canSplit: boolean, shared: Array<GroupId>, frozen: Array<TabKey>, posted: Array<TabKey>, maybePosted: Array<TabKey>, 
/**
 * Tabs whose URL was cut short, to keep the message within its limit.
 */
cutUrls: Array<TabKey>, 
/**
 * Each tab whose opener is open, then that opener.
 */
openers: Array<[TabKey, TabKey]>, openedAt: Array<[TabKey, number]>, placed: Array<TabKey>, };

export type TabId = number;

export type TabKey = number;

export type TabList = { shown: Array<TabChip>, total: number, };

export type TabRun = { group: GroupStyle | null, tabs: TabList, };

export type TabState = "pinned" | "unpinned" | "muted" | "unmuted" | "active";

export type TabsChanged = { 
/**
 * The recording that is going on. Changes may also be from earlier ones.
 */
recording: string, 
/**
 * Oldest first.
 */
changes: Array<RecordedChange>, };

export type TabsOpened = { tabs: Array<TabKey>, };

export type TakeScreenshot = { options: PageCallOptions, target: Target | null, fullPage: boolean, 
/**
 * Draw each control's ref on the picture.
 */
marks: boolean, format: ImageFormat, };

export type TakeSnapshot = Record<symbol, never>;

export type Target = { "by": "ref", number: number, } | { "by": "role", role: string, name: string, } | { "by": "css", selector: string, } | { "by": "text", text: string, } | { "by": "locator", signals: Signals, };

export type Undoable = { operation: number, headline: string, };

export type UngroupTabs = { tabs: Array<TabKey>, };

export type UnsplitTabs = { half: TabKey, };

export type Viewport = { width: number, height: number, scrollY: number, pageHeight: number, };

export type WatcherCard = { name: string, 
/**
 * Where it works.
 */
place: string, detail: string, on: boolean, lastRun: string | null, error: string | null, };

export type Watchers = { monitors: Array<WatcherCard>, scripts: Array<WatcherCard>, adapters: Array<WatcherCard>, };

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

export type Work = "none" | "errorPage" | "unsaved" | "noAnswer" | "frozen" | "unreadable";
