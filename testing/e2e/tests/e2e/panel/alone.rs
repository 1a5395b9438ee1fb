//! With no agent, and no terminal after `setup`.

use std::net::{Ipv4Addr, TcpStream};

use agentic_tabs_e2e::{Group, kill};

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Pointer,
    Keyboard,
}

struct Person {
    panel: Page,
    input: Input,
}

impl Person {
    async fn choose(&self, name: &str) -> Result<()> {
        settle(&self.panel).await?;
        match self.input {
            Input::Pointer => drop(self.panel.point_at(name).await?),
            Input::Keyboard => self.panel.press(name).await?,
        }
        settle(&self.panel).await
    }

    async fn write(&self, field: &str, text: &str) -> Result<()> {
        if self.input == Input::Keyboard {
            return self.panel.fill(field, text).await;
        }
        self.panel.point_at(field).await?;
        self.panel.eval("document.activeElement.select()").await?;
        self.panel.type_text(text).await
    }

    async fn move_tab(&self, title: &str, group: &str) -> Result<()> {
        if self.input == Input::Pointer {
            return self.panel.drag(title, &format!("Edit group {group}")).await;
        }
        self.choose(title).await?;
        self.choose(&format!("Move to {group}")).await
    }
}

#[tokio::test]
async fn a_whole_day_by_pointer() -> Result<()> {
    a_whole_day(Input::Pointer).await
}

#[tokio::test]
async fn a_whole_day_by_keyboard() -> Result<()> {
    a_whole_day(Input::Keyboard).await
}

async fn a_whole_day(input: Input) -> Result<()> {
    let Alone { chromium, fixtures, .. } = &Alone::start(Screen::Headed).await?;
    fixtures.page("/otters", "<title>All about otters</title>");
    let first = ["mail.test/inbox", "a.test/1", "b.test/1", "d.test/1", "a.test/2", "b.test/2"];
    let mut tabs = windows(&[&first, &["c.test/1", "c.test/2", "b.test/1", "a.test/1"]]);
    tabs[0][0].pinned = true;
    chromium.build(&tabs).await?;
    // So the panel is not in the window that needs the least work, and must stay open all the same.
    for url in ["http://a.test/1", "http://b.test/1"] {
        chromium.look_at(url).await?;
    }
    let before = shape(&chromium.strip().await?);

    let person = Person { panel: chromium.open_panel("Open side panel").await?, input };
    let panel = &person.panel;
    panel.shows("10 tabs in 2 windows, 2 copies").await?;
    person.choose("Save sessions").await?;
    person.choose("Tidy").await?;
    person.choose("By site").await?;
    person.choose("One window").await?;
    person.choose("Edit group a.test").await?;
    person.write("Group name", "Work").await?;
    person.choose("Rename").await?;
    person.choose("Edit group Work").await?;
    person.choose("Colour red").await?;
    person.choose("Edit group c.test").await?;
    person.choose("Merge into b.test").await?;
    person.choose("Edit group b.test").await?;
    person.choose("Colour green").await?;
    person.move_tab("1 - d.test", "Work").await?;
    person.choose("Keep both of 1 - b.test").await?;
    panel.shows("9 tabs in 1 window, 2 groups").await?;
    panel.expect_accessible("panel-plan").await?;
    let drawn = "return [...document.querySelectorAll('.after .chip')].map(({title}) => title.split('\\n')[1])";
    let drawn = panel.eval(drawn).await?;
    assert_eq!(shape(&chromium.strip().await?), before);

    person.choose("Apply").await?;
    let after = chromium.strip().await?;
    assert_eq!(json!(agentic_tabs_e2e::urls(&after)), drawn);
    let members = |title: &str, color: &str| {
        let is_it = |group: &Group| group.title == title && group.color == color;
        let tabs = after[0].tabs.iter().filter(|tab| tab.group.as_ref().is_some_and(is_it));
        let mut urls: Vec<&str> = tabs.map(|tab| &tab.url["http://".len()..]).collect();
        urls.sort_unstable();
        urls.join(" ")
    };
    assert_eq!(members("Work", "red"), "a.test/1 a.test/2 d.test/1");
    assert_eq!(members("b.test", "green"), "b.test/1 b.test/1 b.test/2 c.test/1 c.test/2");
    person.choose("Undo: Organized").await?;
    expect_shape(chromium, &before).await?;
    person.choose("Tidy").await?;
    person.choose("By site").await?;
    person.choose("One window").await?;
    person.choose("Apply").await?;

    person.choose("Park a.test").await?;
    let parked = shape(&chromium.strip().await?).concat();
    ensure!(!parked.contains("a.test") && parked.contains("b.test"), "{parked}");
    person.choose("Resume a.test").await?;
    let resumed = chromium.strip().await?.remove(0).tabs;
    let is_back = |tab: &&Tab| tab.group.as_ref().is_some_and(|group| group.title == "a.test");
    assert_eq!(resumed.iter().filter(is_back).count(), 2);

    chromium.open_beside("http://b.test/2", "http://zoo.test/otters").await?;
    panel.shows("All about otters").await?;
    chromium.probe("await chrome.tabs.remove((await tab('http://zoo.test/otters')).id)").await?;
    // The record follows the browser by a moment, and a search runs when its words change.
    eventually("the closed tab to be found", async || {
        person.write(SEARCH, "x").await?;
        person.write(SEARCH, "OTTERS").await?;
        panel
            .until("!document.querySelector('main > [role=status]').innerText.endsWith('…')")
            .await?;
        let found = "return document.getElementById('hits').innerText.includes('Closed')";
        Ok((panel.eval(found).await? == true).then_some(()))
    })
    .await?;
    match input {
        Input::Pointer => drop(panel.point_at("All about otters").await?),
        Input::Keyboard => panel.type_text("\r").await?,
    }
    chromium
        .probe("await until(async () => (await tab('http://zoo.test/otters'))?.active)")
        .await
        .map(drop)
}

#[tokio::test]
async fn the_browser_starts_the_hub_and_the_popup_leads_to_a_tidy() -> Result<()> {
    let Alone { chromium, product, .. } = &Alone::start(Screen::Headed).await?;
    let popup = chromium.open_ui("popup.html").await?;
    popup.present(320, 480).await?;
    popup.until("document.body.dataset.state === 'connected'").await?;
    ensure!(TcpStream::connect((Ipv4Addr::LOCALHOST, product.http_port)).is_err());
    kill(product.hub_pid().await?, "KILL")?;
    popup.until("document.body.dataset.state === 'noHub'").await?;
    popup.until("document.body.dataset.state === 'connected'").await?;
    popup.close().await?;

    let tab = |n: usize| Tab::at(&format!("site{}.test/{}", n % 37 % 5, n % 37));
    let tabs: Vec<Tab> = (0..40).map(|n| Tab { asleep: n % 20 > 0, ..tab(n) }).collect();
    chromium.build(&[tabs[..20].to_vec(), tabs[20..].to_vec()]).await?;
    let before = shape(&chromium.strip().await?);
    for file in ["popup.html", "dashboard.html"] {
        let page = chromium.open_ui(file).await?;
        page.present(if file == "popup.html" { 320 } else { 1280 }, 480).await?;
        page.shows("40 tabs in 2 windows, 3 copies").await?;
        page.shows("setup --client").await?;
        page.reach("Tidy").await?;
        page.expect_accessible(&format!("first-{file}")).await?;
        page.close().await?;
    }

    let panel = chromium.open_panel("Tidy").await?;
    panel.shows("Organize 40 tabs").await?;
    assert_eq!(shape(&chromium.strip().await?), before);
    panel.point_at("Apply").await?;
    panel.shows("37 tabs in 2 windows, no copies").await?;
    settle(&panel).await?;
    panel.point_at("Undo: Organized").await?;
    expect_shape(chromium, &before).await?;

    product.agent("first", "all").await?.call("list_tabs", json!({})).await?;
    panel.until("!document.body.innerText.includes('setup --client')").await
}

#[tokio::test]
async fn a_browser_that_cannot_start_the_hub_says_what_to_do() -> Result<()> {
    let Alone { chromium, product, .. } = &Alone::start(Screen::Headless).await?;
    let popup = chromium.open_ui("popup.html").await?;
    popup.until("document.body.dataset.state === 'connected'").await?;
    // A confined browser cannot see the program, which comes to the same.
    std::fs::remove_file(product.path("home/native-host.sh"))?;
    product.cli(&["stop"]).await?;
    popup.shows("After each login, run: agentic-tabs status").await?;
    product.cli(&["status"]).await?;
    popup.until("document.body.dataset.state === 'connected'").await
}
