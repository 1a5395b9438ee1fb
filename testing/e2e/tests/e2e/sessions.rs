//! Saved sessions. The probe plays the person, and plain SQL reads what was recorded.

use std::time::Duration;

use agentic_tabs_e2e::{
    Agent, Chromium, Launch, Product, Screen, Tab, World, eventually, kill, shape, urls,
};
use anyhow::{Result, ensure};
use fastrand::Rng;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

/// For the probe. `change` does one of the things that people do to tabs, chosen by two numbers.
const PERSON: &str = "
    const open = async (url, windowId) => loaded((await chrome.tabs.create({url, windowId, active: false})).id);
    const close = async (url) => chrome.tabs.remove((await tab(url)).id);
    const closeWindow = async (url) => chrome.windows.remove((await tab(url)).windowId);
    const change = async (kind, n) => {
      const all = (await chrome.tabs.query({url: 'http://*/*', active: false}));
      const [a, b] = [all[n % all.length], all[n * 7 % all.length]];
      await [
        () => open(`http://new.test/${n}`, a.windowId),
        () => chrome.tabs.update(a.id, {pinned: !a.pinned}),
        () => a.pinned || chrome.tabs.move(a.id, {windowId: b.windowId, index: -1}),
        async () => a.pinned || chrome.tabGroups.update(await chrome.tabs.group({tabIds: a.id, createProperties: {windowId: a.windowId}}), {title: `G${n}`}),
        async () => loaded((await chrome.tabs.update(a.id, {url: `http://moved.test/${n}`})).id),
        () => a.discarded || chrome.tabs.discard(a.id),
      ][kind]();
    };";

/// A browser with sessions on, and no agent.
struct Desk {
    chromium: Chromium,
    fixtures: agentic_tabs_e2e::Fixtures,
    product: Product,
}

impl Desk {
    async fn start(screen: Screen, config: &str) -> Result<Self> {
        let World { agent, chromium, fixtures, product } = World::crowded(screen).await?;
        agent.quit().await?;
        let work = |n: u32| Tab::at(&format!("git.test/{n}")).grouped("Work", "blue", false);
        let trip =
            |n: u32| Tab::at(&format!("rail.test/{n}")).asleep().grouped("Trip", "red", true);
        let windows = [
            vec![Tab::at("mail.test/").pinned(), work(1), work(2), Tab::at("news.test/").asleep()],
            vec![Tab::at("maps.test/"), trip(1), trip(2), Tab::at("news.test/"), work(3)],
            vec![
                Tab::at("chat.test/").pinned(),
                Tab::at(&format!("long.test/?{}", "q".repeat(9000))),
            ],
        ];
        chromium.build(&windows).await?;
        product.configure(config)?;
        product.cli(&["sessions", "on"]).await?;
        Ok(Self { chromium, fixtures, product })
    }

    async fn person(&self, script: &str) -> Result<()> {
        self.chromium.probe(&format!("{PERSON} {script}")).await.map(drop)
    }

    /// The windows, less the blank one that a start of the browser adds.
    async fn layout(&self) -> Result<Vec<String>> {
        let mut windows = self.chromium.strip().await?;
        windows.iter_mut().for_each(|window| window.tabs.retain(|tab| tab.url != "about:blank"));
        windows.retain(|window| !window.tabs.is_empty());
        Ok(shape(&windows))
    }

    fn select(&self, sql: &str) -> Result<Vec<String>> {
        let path = self.product.path("home/agentic-tabs.db");
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let mut rows = db.prepare(sql)?;
        Ok(rows.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Waits until the browser has reported its tabs by itself. A command would ask it to.
    async fn recorded(&self) -> Result<()> {
        let sql = "SELECT url || pinned || coalesce(group_style ->> 'title', '') FROM saved_tabs \
            WHERE closed_at ISNULL AND recording = (SELECT max(id) FROM recordings) \
            ORDER BY window, position";
        let windows = self.chromium.strip().await?;
        let tabs = windows.iter().flat_map(|it| &it.tabs).filter(|tab| tab.url != "about:blank");
        let describe = |tab: &Tab| {
            let group = tab.group.as_ref().map_or("", |group| &group.title);
            format!("{}{}{group}", tab.url, u8::from(tab.pinned))
        };
        let open: Vec<String> = tabs.map(describe).collect();
        let is_recorded = async || {
            let stored = self.select(sql)?;
            ensure!(stored == open, "{stored:?} for {open:?}");
            Ok(Some(()))
        };
        eventually("the record", is_recorded).await
    }

    /// The URLs that `find_tabs` gives as closed.
    async fn closed(&self, query: &str) -> Result<Vec<String>> {
        let found = self.product.relay("find_tabs", json!({"query": query})).await?;
        let closed = found["tabs"].as_array().unwrap().iter().filter(|it| it["source"] == "closed");
        Ok(closed.map(|hit| hit["url"].as_str().unwrap().to_owned()).collect())
    }

    async fn sessions(&self) -> Result<Vec<String>> {
        let listing = self.product.relay("session_list", Value::Null).await?;
        let line = |it: &Value| format!("{} {}", it["reason"].as_str().unwrap(), it["tabCount"]);
        Ok(listing["sessions"].as_array().unwrap().iter().map(line).collect())
    }

    /// Starts the browser again once it has exited, with no tab of its own, on `profile`.
    async fn restart(&mut self, profile: &str) -> Result<()> {
        self.chromium.exited().await?;
        let launch = Launch { profile: self.product.path(profile), ..self.chromium.launch.clone() };
        self.chromium = Chromium::start(launch).await?;
        Ok(())
    }

    /// Kills the browser, loses its profile, and has an agent bring everything back.
    async fn crash_and_restore(&mut self) -> Result<Agent> {
        let before = self.layout().await?;
        kill(self.chromium.pid()?, "KILL")?;
        self.restart("empty-profile").await?;
        self.fixtures.take_visits();
        let agent = self.product.agent("tester", "all").await?;
        let reply = agent.call("session_restore", json!({})).await?;
        assert_eq!(reply.data["verified"], true, "{}", reply.text);
        assert_eq!(self.layout().await?, before);
        Ok(agent)
    }

    async fn kill_hub(&self, hub: u64) -> Result<()> {
        kill(hub, "KILL")?;
        let port = ("127.0.0.1", self.product.bridge_port);
        let is_gone = async || Ok(std::net::TcpStream::connect(port).is_err().then_some(()));
        eventually("the hub to go", is_gone).await
    }

    /// What the extension keeps on disk, as text.
    async fn extension_storage(&self) -> Result<String> {
        let worker = self.chromium.attach("/background.js").await?;
        let items = worker.eval("return chrome.storage.local.get(null)").await?;
        worker.detach().await.map(|()| items.to_string())
    }

    async fn until_extension_holds(&self, text: &str, holds: bool) -> Result<()> {
        let check =
            async || Ok((self.extension_storage().await?.contains(text) == holds).then_some(()));
        eventually("the extension's storage", check).await
    }
}

async fn a_crash_loses_nothing(screen: Screen) -> Result<()> {
    let mut desk = Desk::start(screen, "").await?;
    let octopus = "http://essays.test/a1";
    desk.fixtures.page("/a1", "<title>Octopus minds</title>");
    desk.person(&format!("await open('{octopus}'); await close('{octopus}')")).await?;
    desk.person("for (let kind = 0; kind < 6; kind++) await change(kind, kind + 3)").await?;
    desk.recorded().await?;
    assert_eq!(desk.closed("octopus").await?, [octopus]);

    let agent = desk.crash_and_restore().await?;
    let windows = desk.chromium.strip().await?;
    let shown: Vec<&Tab> = windows.iter().flat_map(|it| &it.tabs).filter(|it| it.active).collect();
    for visit in desk.fixtures.take_visits() {
        ensure!(shown.iter().any(|tab| tab.url == visit), "{visit} loaded unseen");
    }
    assert_eq!(desk.closed("octopus").await?, [octopus]);
    agent.fails("session_restore", json!({}), "NOT_FOUND").await?;

    assert_eq!(agent.call("undo", json!({})).await?.data["verified"], true);
    assert_eq!(urls(&desk.chromium.strip().await?), ["about:blank"]);
    // What the undo closed is no window that the person closed.
    ensure!(matches!(&desk.sessions().await?[..], [only] if only.starts_with("ended")));
    Ok(())
}

#[tokio::test]
async fn a_crash_loses_nothing_headless() -> Result<()> {
    a_crash_loses_nothing(Screen::Headless).await
}

#[tokio::test]
async fn a_crash_loses_nothing_headed() -> Result<()> {
    a_crash_loses_nothing(Screen::Headed).await
}

#[tokio::test]
async fn the_hub_is_killed_at_twenty_moments() -> Result<()> {
    let mut desk = Desk::start(Screen::Headless, "").await?;
    let mut random = Rng::with_seed(14);
    for round in 0..20 {
        let hub = desk.product.hub_pid().await?;
        let page = format!("http://gone.test/word{round}x");
        let changes =
            [(); 3].map(|()| format!("await change({}, {});", random.u8(..6), random.u16(..)));
        let visit = |page: &str| format!("await open('{page}'); await close('{page}');");
        let [before, after] = ["a", "b"].map(|end| format!("{page}{end}"));
        let script = visit(&before) + &changes.concat();
        // The extension reports a second after a change, so the kills fall on both sides of that.
        let delay = Duration::from_millis(random.u64(..1600));
        let strike = async {
            tokio::time::sleep(delay).await;
            desk.kill_hub(hub).await
        };
        tokio::try_join!(desk.person(&script), strike)?;
        desk.person(&visit(&after)).await?;
        if round % 5 == 0 {
            desk.until_extension_holds(&after, true).await?;
            desk.chromium.stop_worker().await?;
            desk.person(&format!("await change(0, {round})")).await?;
        }
        desk.product.await_browsers(1).await?;
        desk.recorded().await?;
        let mut closed = desk.closed(&format!("word{round}x")).await?;
        closed.sort();
        assert_eq!(closed, [before, after]);
    }
    desk.until_extension_holds("gone.test", false).await?;
    desk.crash_and_restore().await.map(drop)
}

#[tokio::test]
async fn windows_closed_to_quit_come_back_together_with_no_hub() -> Result<()> {
    let mut desk = Desk::start(Screen::Headed, "").await?;
    desk.product.cli(&["stop"]).await?;
    desk.person("await open('http://late.test/', (await tab('http://maps.test/')).windowId)")
        .await?;
    desk.until_extension_holds("late.test", true).await?;
    let before = desk.layout().await?;
    for page in ["maps.test/", "chat.test/"] {
        desk.person(&format!("await closeWindow('http://{page}')")).await?;
        desk.until_extension_holds(page, true).await?;
    }
    desk.chromium.quit().await?;
    desk.restart("user/.config/chromium").await?;

    // The browser itself reopens the pinned tab of its last window.
    assert_eq!(desk.sessions().await?, ["running 1", "ended 12"]);
    desk.product.cli(&["sessions", "restore"]).await?;
    assert_eq!(desk.layout().await?, before);
    Ok(())
}

#[tokio::test]
async fn windows_closed_apart_stay_apart_with_no_hub() -> Result<()> {
    let desk = Desk::start(Screen::Headless, "").await?;
    desk.product.cli(&["stop"]).await?;
    for page in ["one.test/", "two.test/"] {
        let url = format!("'http://{page}'");
        let window = format!("await chrome.windows.create({{url: [{url}, 'chrome://newtab/']}})");
        desk.person(&format!("await loaded(({window}).tabs[0].id)")).await?;
        desk.until_extension_holds(page, true).await?;
        desk.person(&format!("await closeWindow({url})")).await?;
        let is_closed = async || {
            let items: Value = serde_json::from_str(&desk.extension_storage().await?)?;
            let mut changes =
                items.as_object().unwrap().values().map(|it| it["change"].to_string());
            Ok(changes.any(|it| it.contains(page) && it.contains("closed")).then_some(()))
        };
        eventually("the closed window", is_closed).await?;
    }
    assert_eq!(desk.sessions().await?, ["running 11", "window closed 1", "window closed 1"]);
    Ok(())
}

#[tokio::test]
async fn only_what_the_person_closed_is_offered() -> Result<()> {
    let desk = Desk::start(Screen::Headless, "").await?;
    desk.product.relay("stash_save", json!({"name": "Later", "domain": "rail.test"})).await?;
    desk.person("for (let n = 0; n < 5; n++) await open(`http://many.test/${n}`)").await?;
    desk.recorded().await?;
    let before = desk.layout().await?;
    desk.person("await closeWindow('http://mail.test/')").await?;
    assert_eq!(desk.sessions().await?, ["running 10", "window closed 4"]);
    let many = "(await chrome.tabs.query({url: 'http://many.test/*'})).map(({id}) => id)";
    desk.person(&format!("await chrome.tabs.remove({many})")).await?;
    assert_eq!(desk.sessions().await?, ["running 5", "tabs closed 5", "window closed 4"]);

    let preview = desk.product.relay("session_restore", json!({"dryRun": true})).await?;
    assert_eq!(preview["wouldOpenCount"], 5);
    for opened in [5, 3] {
        let reply = desk.product.relay("session_restore", Value::Null).await?;
        assert_eq!((&reply["openedCount"], &reply["verified"]), (&json!(opened), &json!(true)));
    }
    // Its fourth tab shows a page that another window has open.
    let expected = before.iter().map(|it| it.replace("git.test/2) news.test/", "git.test/2)"));
    assert_eq!(desk.layout().await?, expected.collect::<Vec<_>>());
    Ok(())
}

#[tokio::test]
async fn nothing_is_kept_that_was_denied_erased_or_seen_while_off() -> Result<()> {
    let desk = Desk::start(Screen::Headless, "policy.deny_sites = ['bank.test']").await?;
    let visit = |page: &str| format!("await open('http://{page}'); await close('http://{page}');");
    let is_stored = |text: &str| desk.product.stored().unwrap().contains(text);

    desk.product.cli(&["stop"]).await?;
    desk.person(&(visit("bank.test/salary") + &visit("shop.test/kettle"))).await?;
    desk.until_extension_holds("kettle", true).await?;
    ensure!(!desk.extension_storage().await?.contains("salary"));
    assert_eq!(desk.closed("kettle").await?.len(), 1);
    ensure!(is_stored("kettle") && !is_stored("salary"));

    // The browser still holds this one when the history is erased.
    desk.product.cli(&["stop"]).await?;
    desk.person(&visit("shop.test/teapot")).await?;
    desk.until_extension_holds("teapot", true).await?;
    desk.product.cli(&["history", "--clear"]).await?;
    desk.recorded().await?;
    ensure!(!is_stored("kettle") && !is_stored("teapot"));

    desk.product.cli(&["sessions", "off"]).await?;
    desk.until_extension_holds("sites", false).await?;
    assert_eq!(desk.sessions().await?, ["ended 11"]);
    desk.product.cli(&["sessions", "off", "--erase"]).await?;
    ensure!(!is_stored("maps.test"));

    // The hub may log the end of the last command's connection after that command has exited.
    let files = || -> Result<String> {
        let is_late = |line: &str| line.ends_with(" INFO disconnected role=Frontend\n");
        Ok(desk.product.stored()?.split_inclusive('\n').filter(|line| !is_late(line)).collect())
    };
    let before = (files()?, desk.extension_storage().await?);
    desk.person(&visit("shop.test/toaster")).await?;
    desk.person("for (let kind = 0; kind < 6; kind++) await change(kind, kind)").await?;
    ensure!(before.0 == files()?, "the hub wrote");
    assert_eq!(before.1, desk.extension_storage().await?);
    desk.product.cli(&["sessions", "on"]).await?;
    desk.recorded().await?;
    ensure!(!is_stored("toaster"));
    Ok(())
}
