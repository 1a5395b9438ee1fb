/** The service worker. Listeners are added at once, or their events would not wake it. */

import { showPaused } from "./badge";
import { stayConnected } from "./connection";
import { listenToPages } from "./controls";
import { keepNativeHost } from "./native-host";
import { followChallenges } from "./page/tab/challenge";
import { settings } from "./runtime/settings";
import { followTabsForSessions } from "./sessions/recorder";
import { listenToShortcuts } from "./shortcuts";
import { followTabIds } from "./tabs/keys";
import { followMoves } from "./tabs/moves";
import { followNewTabs } from "./tabs/new-tabs";
import { loadPlaceholdersWhenShown } from "./tabs/placeholder";
import { followPostPages } from "./tabs/post-pages";
import { followGroups } from "./tabs/projects";
import { listenToScripts } from "./watch/notify";

/** Only an event revives a stopped worker. A packed extension gets one each 30 s at best. */
const WAKE_SECONDS = 5;

followTabIds();
followPostPages();
followChallenges();
followMoves();
followGroups();
followNewTabs();
followTabsForSessions();
loadPlaceholdersWhenShown();
listenToPages();
listenToShortcuts();
listenToScripts();
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => void keepNativeHost());
void chrome.alarms.create("wake", { periodInMinutes: WAKE_SECONDS / 60 });
void settings().then(({ paused }) => showPaused(paused));
void keepNativeHost();
void stayConnected();
