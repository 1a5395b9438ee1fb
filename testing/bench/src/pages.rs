//! Jobs in a page. Servers take turns at each, and every result is checked in the page itself.

use std::time::Duration;

use agentic_tabs_e2e::Records;
use anyhow::{Context, Result, ensure};

use crate::servers::{FORM_RECORD, Kind, Server};
use crate::site::{self, FORM, NODE_FS, RUST_VEC, SMALL};
use crate::table::{Row, Target, Unit};

/// Rounds that are not counted, in which scripts are compiled and debuggers attach.
const WARM_UP: usize = 2;
/// Lets the machine finish with one turn before the next is timed.
const BREATH: Duration = Duration::from_millis(50);
/// Far down Node's page. Some versions of it draw only the sections in view.
const PASSAGE: &str = "to be appended";

pub(crate) async fn actions(rounds: usize) -> Result<Vec<Row>> {
    let records = Records::default();
    let fixtures = site::serve(&records).await?;
    let servers = Server::start_all(fixtures.port, SMALL).await?;
    let mut race = Race { servers, warm_up: WARM_UP, rounds };

    let click = race.run("Click, to a reply that shows its effect", async |server, round| {
        add_to_basket(server, round + 1).await
    });
    let [click, _] = click.await?;

    let fill = race.run("Fill one field", async |server, round| {
        let read = server.read().await?;
        let field = server.handle(&read, "textbox", "Note")?;
        ready(server).await;
        let text = format!("Leave it at door {round}");
        server.fill(&field, &text).await?;
        holds(server, "note.value", &text).await
    });
    let [fill, _] = fill.await?;

    let read = race.run("Read a small page", async |server, round| {
        let stamp = stamp(server, round).await?;
        shows(&server.read().await?, &stamp)
    });
    let [read, _] = read.await?;

    let navigate = race.run("Navigate", async |server, round| {
        let url = format!("{SMALL}?visit={round}");
        ready(server).await;
        server.navigate(&url).await?;
        holds(server, "document.querySelector('#basket') && location.href", &url).await
    });
    let [navigate, _] = navigate.await?;

    let mut last = Kind::ALL.map(|_| String::new());
    let screenshot = race.run("Screenshot", async |server, round| {
        stamp(server, round).await?;
        let (image, last) = (server.screenshot().await?, &mut last[server.kind as usize]);
        ensure!(image.starts_with("/9j/") && image != *last, "the image is stale or no JPEG");
        *last = image;
        Ok(())
    });
    let [screenshot, _] = screenshot.await?;

    let form = race.run("Five-field form, submitted and confirmed", async |server, round| {
        server.show(&format!("{FORM}?{round}")).await?;
        ready(server).await;
        shows(&server.sign_up().await?, "Welcome, Kim Lee.")?;
        records.expect(&[FORM_RECORD]).await
    });
    let [form, form_tokens] = form.await?;

    let node_form = form.beside(&Kind::ON_NODE, ", beside Node", Target::Share(1, 4));
    Ok(vec![
        click.aiming(Target::Share(1, 2)),
        fill.aiming(Target::Share(2, 3)),
        read.aiming(Target::Faster),
        navigate.aiming(Target::Faster),
        screenshot.aiming(Target::Faster),
        form.aiming(Target::Share(1, 2)),
        node_form,
        form_tokens.aiming(Target::Share(2, 3)),
    ])
}

/// The rows beside the peers, and the one whose baseline is our own.
pub(crate) async fn huge(rounds: usize) -> Result<(Vec<Row>, Row)> {
    let fixtures = site::serve(&Records::default()).await?;
    let mut servers = Server::start_all(fixtures.port, SMALL).await?;
    // Settling is a small part of these times.
    servers.retain(|server| server.kind != Kind::Hasty);
    let mut race = Race { servers, warm_up: 0, rounds };
    let mut rows = Vec::new();
    for (name, url, words) in
        [("Rust `Vec`", RUST_VEC, "contiguous growable"), ("Node `fs`", NODE_FS, "File system")]
    {
        let name = format!("First read of the {name} page");
        let mut partial = Vec::new();
        let read = race.run(&name, async |server, _| {
            load_afresh(server, url).await?;
            let read = server.read().await?;
            if url == NODE_FS && server.kind != Kind::Ours && !read.contains(PASSAGE) {
                partial.push(server.kind);
            }
            shows(&read, words)
        });
        let [time, tokens] = read.await?;
        let whole: Vec<Kind> = Kind::PEERS.into_iter().filter(|it| !partial.contains(it)).collect();
        for (row, target) in [(time, Target::Share(1, 10)), (tokens, Target::Share(1, 100))] {
            rows.push(row.beside(&whole, "", target));
            if !partial.is_empty() {
                rows.push(row.beside(&partial, ", beside partial snapshots", Target::Faster));
            }
        }
    }
    let [click, own] = huge_click(&mut race).await?;
    rows.push(click);
    // Of the peers, only Playwright has a search.
    race.servers.retain(|server| matches!(server.kind, Kind::Ours | Kind::Playwright));
    let search = race.run("First search of the Node `fs` page", async |server, _| {
        load_afresh(server, NODE_FS).await?;
        shows(&server.search("six random characters").await?, PASSAGE)
    });
    rows.extend(search.await?);
    Ok((rows, own))
}

/// The same button on a huge page and on a small one.
async fn huge_click(race: &mut Race) -> Result<[Row; 2]> {
    let huge = race.run("Click on the Rust `Vec` page", async |server, round| {
        if round == 0 {
            load_afresh(server, RUST_VEC).await?;
            server.tab.eval(include_str!("basket.js")).await?;
        }
        add_to_basket(server, round + 1).await
    });
    let [huge, _] = huge.await?;
    let small = race.run("Click on a small page", async |server, round| {
        if round == 0 {
            server.show(SMALL).await?;
        }
        add_to_basket(server, round + 1).await
    });
    let [small, _] = small.await?;
    let name = "Click on the Rust `Vec` page; on a small page";
    let own = Row::new(name, Unit::Ms, Target::Times(2.0)).with(huge.ours(), small.ours());
    Ok([huge.aiming(Target::Share(1, 5)), own])
}

async fn add_to_basket(server: &mut Server, count: usize) -> Result<()> {
    let read = server.read().await?;
    let button = server.handle(&read, "button", "Add to basket")?;
    ready(server).await;
    let effect = format!("{count} in the basket.");
    shows(&server.click(&button).await?, &effect)?;
    holds(server, "basket.textContent", &effect).await
}

struct Race {
    servers: Vec<Server>,
    warm_up: usize,
    rounds: usize,
}

impl Race {
    /// The time and the tokens of the calls that `job` makes after it is [`ready`].
    async fn run(
        &mut self,
        name: &str,
        mut job: impl AsyncFnMut(&mut Server, usize) -> Result<()>,
    ) -> Result<[Row; 2]> {
        eprintln!("{name}");
        let [mut time, mut tokens] =
            [Unit::Ms, Unit::Tokens].map(|u| Row::new(name, u, Target::None));
        for round in 0..self.warm_up + self.rounds {
            self.servers.rotate_left(1);
            for server in &mut self.servers {
                let kind = server.kind;
                job(server, round).await.with_context(|| format!("{name}: {}", kind.name()))?;
                let bill = server.client.take_bill();
                if round >= self.warm_up {
                    time.add(kind, bill.ms());
                    tokens.add(kind, bill.tokens());
                }
            }
        }
        Ok([time, tokens])
    }
}

async fn ready(server: &mut Server) {
    tokio::time::sleep(BREATH).await;
    server.client.take_bill();
}

/// Changes the page, so that an answer from a cache would be caught.
async fn stamp(server: &mut Server, round: usize) -> Result<String> {
    let stamp = format!("Offer {round} ends soon.");
    server.tab.eval(&format!("stamp.textContent = '{stamp}'")).await?;
    ready(server).await;
    Ok(stamp)
}

/// A document that no server has seen, laid out and at rest.
async fn load_afresh(server: &mut Server, url: &str) -> Result<()> {
    server.show(SMALL).await?;
    server.show(url).await?;
    server.tab.eval("return document.body.offsetHeight").await?;
    tokio::time::sleep(BREATH * 20).await;
    ready(server).await;
    Ok(())
}

fn shows(reply: &str, words: &str) -> Result<()> {
    ensure!(reply.contains(words), "{words:?} should be in:\n{reply:.2000}");
    Ok(())
}

async fn holds(server: &Server, expression: &str, wanted: &str) -> Result<()> {
    let found = server.tab.eval(&format!("return {expression}")).await?;
    ensure!(found == wanted, "{expression} is {found}, not {wanted:?}");
    Ok(())
}
