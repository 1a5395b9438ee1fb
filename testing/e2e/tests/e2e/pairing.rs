//! Who gets to talk to the extension.

use std::io::Cursor;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, Mutex};

use agentic_tabs_e2e::{
    Agent, Chromium, Launch, PATIENCE, Product, Screen, World, eventually, free_port, shape,
};
use anyhow::{Context, Result};
use axum::Router;
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

const POPUP_STATE: &str = "document.body.dataset.state";

#[tokio::test]
async fn the_popups_token_pairs_a_running_hub() -> Result<()> {
    let product = Product::new()?;
    let first = product.agent("first", "standard").await?;
    assert!(
        first.fails("list_tabs", json!({}), "NOT_CONNECTED").await?.contains("has connected yet")
    );
    let hub = product.hub_pid().await?;

    // As from the zip: no token. It is told only the port, to stay off the person's own.
    let (donor, extension) = (Product::new()?, product.path("unpacked"));
    donor.cli(&["setup", "--wait", "0", "--extension-dir", &extension.to_string_lossy()]).await?;
    std::fs::write(
        extension.join("pairing.json"),
        json!({"version": 1, "port": product.bridge_port}).to_string(),
    )?;
    let profile = product.path("profile");
    let launch = Launch {
        screen: Screen::Headless,
        profile,
        extension,
        fixtures_port: free_port()?,
        flags: vec![],
    };
    let mut chromium = Chromium::start(launch).await?;
    let popup = chromium.open_ui("popup.html").await?;
    popup.until(&format!("{POPUP_STATE} === 'wrongToken'")).await?;
    assert!(first.fails("list_tabs", json!({}), "NOT_CONNECTED").await?.contains("wrong token"));

    let token = popup.eval("return document.getElementById('token').value").await?;
    let mut server = product.command(&product.program);
    server.arg("mcp").env("AGENTIC_TABS_BRIDGE_TOKEN", token.as_str().unwrap());
    let second = Agent::start(server, "second").await?;
    popup.until(&format!("{POPUP_STATE} === 'connected'")).await?;
    popup
        .until("/first/.test(document.body.innerText) && /second/.test(document.body.innerText)")
        .await?;
    second.call("list_tabs", json!({})).await?;
    second.quit().await?;
    first.call("list_tabs", json!({})).await?;
    assert_eq!(product.hub_pid().await?, hub);

    product.cli(&["token", "--rotate"]).await?;
    first.fails("list_tabs", json!({}), "NOT_CONNECTED").await?;
    product.cli(&["pair", token.as_str().unwrap()]).await?;
    product.await_browsers(1).await?;
    chromium.quit().await?;
    eventually("the cause to be named", async || {
        Ok(first.try_call("health", json!({})).await?.text.contains("not running").then_some(()))
    })
    .await
}

/// What one side of each connection has sent, and the role that can read it.
type Capture = Arc<Mutex<Vec<(Role, Vec<u8>)>>>;

async fn tap(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    reader: Role,
    capture: Capture,
) -> Result<()> {
    let index = {
        let mut capture = capture.lock().unwrap();
        capture.push((reader, Vec::new()));
        capture.len() - 1
    };
    let mut buffer = [0; 4096];
    while let count @ 1.. = from.read(&mut buffer).await? {
        capture.lock().unwrap()[index].1.extend(&buffer[..count]);
        to.write_all(&buffer[..count]).await?;
    }
    Ok(())
}

/// The HTTP head, and then each WebSocket message, unmasked.
fn decode((reader, bytes): &(Role, Vec<u8>)) -> String {
    let end =
        bytes.windows(4).position(|four| four == b"\r\n\r\n").map_or(bytes.len(), |at| at + 4);
    let mut socket = WebSocket::from_raw_socket(Cursor::new(bytes[end..].to_vec()), *reader, None);
    let messages = std::iter::from_fn(|| Some(socket.read().ok()?.to_string()));
    String::from_utf8_lossy(&bytes[..end]).into_owned() + &messages.collect::<String>()
}

#[tokio::test]
async fn the_token_never_crosses_the_socket() -> Result<()> {
    let (product, capture) = (Product::new()?, Capture::default());
    let (proxy, hub) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, product.bridge_port);
    let detour = format!(
        "--host-resolver-rules=MAP 127.0.0.1:{hub} {}, MAP * ~NOTFOUND",
        proxy.local_addr()?
    );
    let shared = Arc::clone(&capture);
    tokio::spawn(async move {
        while let Ok((browser, _)) = proxy.accept().await {
            let Ok(hub) = TcpStream::connect((Ipv4Addr::LOCALHOST, hub)).await else { continue };
            let (browser, hub) = (browser.into_split(), hub.into_split());
            tokio::spawn(tap(browser.0, hub.1, Role::Server, Arc::clone(&shared)));
            tokio::spawn(tap(hub.0, browser.1, Role::Client, Arc::clone(&shared)));
        }
    });
    let world = World::start_with(product, Screen::Headless, Router::new(), &[&detour]).await?;
    world.agent.call("list_tabs", json!({})).await?;
    world
        .chromium
        .open_ui("popup.html")
        .await?
        .until(&format!("{POPUP_STATE} === 'connected'"))
        .await?;

    let token = world.product.cli(&["token"]).await?;
    let traffic: String = capture.lock().unwrap().iter().map(decode).collect();
    assert!(
        ["hello", "challenge", "proof", "about:blank"].iter().all(|word| traffic.contains(word)),
        "{traffic}"
    );
    assert!(!traffic.to_lowercase().contains(token.trim()));
    assert!(!world.product.stored()?.contains(token.trim()));
    Ok(())
}

#[tokio::test]
async fn a_fake_hub_gets_nothing_and_is_named() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    let World { product, chromium, agent, .. } = &world;
    let before = shape(&chromium.strip().await?);
    product.cli(&["stop"]).await?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, product.bridge_port)).await?;
    let (heard, mut hearings) = tokio::sync::mpsc::unbounded_channel();
    let fake = tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            drop(impersonate(stream).await.map(|answers| heard.send(answers)));
        }
    });

    let answers = tokio::time::timeout(PATIENCE, hearings.recv()).await?;
    assert_eq!(answers, Some(vec![]));
    chromium.open_ui("popup.html").await?.until(&format!("{POPUP_STATE} === 'fakeHub'")).await?;
    let error = agent.fails("list_tabs", json!({}), "NOT_CONNECTED").await?;
    assert!(
        error.contains(&format!("Port {} is held by another program", product.bridge_port)),
        "{error}"
    );
    assert_eq!(shape(&chromium.strip().await?), before);
    fake.abort();
    drop(fake.await);
    agent.call("list_tabs", json!({})).await.map(drop)
}

/// Reflects the client's proof, asks for its tabs, and returns all that it says after that.
async fn impersonate(mut stream: TcpStream) -> Result<Vec<Message>> {
    let mut head = [0; 2048];
    if stream.peek(&mut head).await? > 0 && head.starts_with(b"HEAD") {
        let _knock = stream.read(&mut head).await?;
        stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await?;
        anyhow::bail!("only a knock");
    }
    let mut socket = tokio_tungstenite::accept_async(stream).await?;
    socket.next().await.context("no hello")??;
    socket.send(Message::text(json!({"challenge": {"nonce": "0".repeat(64)}}).to_string())).await?;
    let proof = socket.next().await.context("no proof")??;
    socket.send(proof).await?;
    socket
        .send(Message::text(
            json!({"call": {"id": 1, "method": "snapshot", "params": {}}}).to_string(),
        ))
        .await?;
    Ok(socket.filter_map(async |message| message.ok().filter(Message::is_text)).collect().await)
}

#[tokio::test]
async fn an_older_hub_hands_over_and_the_extension_reloads_itself() -> Result<()> {
    use agentic_tabs_bridge::{Accepted, accept};
    use agentic_tabs_protocol::calls::Call;
    use agentic_tabs_protocol::calls::hub::{HubInfo, Introduce, Stop};

    let mut world = World::start(Screen::Headless).await?;
    let folder = world.product.path("home/extension");
    let read = |name: &str| std::fs::read_to_string(Path::new(&folder).join(name));
    let (build, worker) = (read("build.txt")?, read("background.js")?);
    world.chromium.quit().await?;
    std::fs::write(folder.join("build.txt"), "old")?;
    std::fs::write(
        folder.join("background.js"),
        worker.replace(&build, "old") + ";globalThis.isOld = true",
    )?;
    std::fs::remove_dir_all(&world.chromium.launch.profile)?;
    world.chromium = Chromium::start(world.chromium.launch.clone()).await?;
    let old_worker = world.chromium.attach("/background.js").await?;
    old_worker.until("globalThis.isOld").await?;
    old_worker.detach().await?;

    let token = world.product.cli(&["token"]).await?.trim().parse()?;
    world.product.cli(&["stop"]).await?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, world.product.bridge_port)).await?;
    let old_hub = async move {
        loop {
            let accepted =
                accept(listener.accept().await?.0, |_| false, || vec![Clone::clone(&token)]).await;
            let Ok(Accepted::Proved(role, mut connection)) = accepted else { continue };
            let is_frontend = role == agentic_tabs_protocol::handshake::Role::Frontend;
            while is_frontend && let Some(call) = connection.calls.recv().await {
                if call.method() == Stop::METHOD {
                    drop(listener);
                    connection.peer.close();
                    return anyhow::Ok(());
                }
                call.serve(async |_: Introduce| Ok(HubInfo { version: "0.0.1".into(), pid: 1 }))
                    .await;
            }
            connection.peer.close();
        }
    };
    tokio::try_join!(old_hub, world.product.await_browsers(1))?;
    assert_eq!(read("background.js")?, worker);
    eventually("the new code to run", async || {
        let worker = world.chromium.attach("/background.js").await?;
        let is_old = worker.eval("return 'isOld' in globalThis").await?;
        worker.detach().await.map(|()| (is_old == false).then_some(()))
    })
    .await?;
    world.agent.call("list_tabs", json!({})).await.map(drop)
}
