//! The dashboard is the person's alone.

use agentic_tabs_bridge::{CallError, connect};
use agentic_tabs_e2e::PATIENCE;
use agentic_tabs_protocol::calls::dashboard::{
    Configure, Decide, ShowApprovals, ShowAudit, SwitchWatcher,
};
use agentic_tabs_protocol::calls::hub::Introduce;
use agentic_tabs_protocol::{EXTENSION_ORIGIN, PROTOCOL, VERSION};

use super::*;

#[tokio::test]
async fn agents_cannot_reach_the_page() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let World { agent, chromium, product, .. } = &dashboard.world;
    product.configure("policy.preset = 'full'")?;
    let url = format!("{EXTENSION_ORIGIN}/dashboard.html");
    let dashboards = async || {
        let all = "(await chrome.tabs.query({})).filter(t => t.url.includes('/dashboard.html'))";
        chromium.probe(&format!("return {all}.length")).await
    };

    let listing = agent.call("list_tabs", json!({"fullUrls": true})).await?.text;
    ensure!(!listing.contains("dashboard"), "{listing}");
    agent.call("open_tab", json!({"url": "http://own.test/page"})).await?;
    for command in ["open_tab", "navigate"] {
        agent.fails(command, json!({"url": url}), "INVALID_ARGUMENT").await?;
    }
    let spellings = [url.clone(), url.replace("://h", "://%68"), url.replace("://", ":///")];
    agent.call("stash_import", json!({"name": "Links", "text": spellings.join("\n")})).await?;
    agent.fails("stash_restore", json!({"name": "Links"}), "NOT_FOUND").await?;
    let monitor = json!({"slug": "spy", "url": url, "intervalMin": 1});
    agent.fails("monitor_register", monitor, "INVALID_ARGUMENT").await?;
    let script = json!({"domain": EXTENSION_ORIGIN.rsplit('/').next(), "code": "document.title"});
    agent.fails("script_run", script, "NOT_FOUND").await?;
    let loaded = "return (await chrome.runtime.getContexts({contextTypes: ['TAB']})).length";
    let frame =
        format!("Object.assign(document.createElement('iframe'), {{src: '{url}', onload}})");
    let code = format!("new Promise(onload => document.body.append({frame})).then(() => 1)");
    agent.call("eval", json!({"code": code})).await?;
    assert_eq!(dashboard.page.eval(loaded).await?, 1);
    let code = format!("open('{url}'); location.href = '{url}'");
    agent.try_call("eval", json!({"code": code})).await?;
    let reply = agent.try_call("read", json!({})).await?.text;
    ensure!(!reply.contains("Audit log"), "a page opened the dashboard: {reply}");
    assert_eq!(dashboard.page.eval(loaded).await?, 1);

    // The person takes the agent's own tab, with its debugger attached, to the dashboard.
    let opened = agent.call("open_tab", json!({"url": "http://own.test/next"})).await?;
    let tab = &opened.data["tabId"];
    agent.call("eval", json!({"code": "1"})).await?;
    let before = dashboards().await?.as_u64().unwrap();
    let second = chromium.attach("own.test/next").await?;
    second.send("Page.navigate", json!({"url": url})).await?;
    second.shows("Audit log").await?;
    let attempts = [
        ("read", json!({})),
        ("get_state", json!({})),
        ("screenshot", json!({})),
        ("console", json!({})),
        ("eval", json!({"code": "document.title"})),
        ("click", json!({"target": "Access"})),
        ("press", json!({"key": "Enter"})),
        ("reload", json!({})),
        ("activate_tab", json!({})),
    ];
    for (command, mut args) in attempts {
        args["tabId"] = tab.clone();
        agent.fails(command, args, "PAGE_PROTECTED").await?;
    }
    for command in ["get_tab_content", "close_tabs"] {
        let reply = agent.try_call(command, json!({"tabIds": [tab]})).await?.text;
        ensure!(reply.contains("NOT_FOUND"), "{command}: {reply}");
    }
    assert_eq!(dashboards().await?, before + 1);
    second.close().await
}

#[tokio::test]
async fn agents_cannot_make_its_calls() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let World { agent, product, .. } = &dashboard.world;
    product.configure("policy.require_approval = true")?;
    dashboard.go("Plans").await?;
    let before = dashboard.shape().await?;
    let plan = agent.call("plan_organization", json!({"createGroups": false})).await?.data;
    let id = plan["planId"].as_str().unwrap().to_owned();
    for name in ["decide", "configure", "showApprovals"] {
        let step = json!({"do": name, "id": id, "approve": true});
        agent.fails("do", json!({"steps": [step]}), "INVALID_ARGUMENT").await?;
    }

    // A frontend's own connection, under the name that the extension's commands have.
    let token = product.cli(&["token"]).await?.trim().parse()?;
    let peer = connect(product.bridge_port, &token).await?.peer;
    let (name, version) = ("extension".to_owned(), VERSION.to_owned());
    peer.call(&Introduce { name, version, protocol: PROTOCOL, browser: None }, PATIENCE).await?;
    let answers = [
        peer.call(&ShowApprovals {}, PATIENCE).await.err(),
        peer.call(&SwitchWatcher::Monitor { name: "price".into(), on: true }, PATIENCE).await.err(),
        peer.call(&ShowAudit { query: String::new() }, PATIENCE).await.err(),
        peer.call(&Decide { id, approve: true }, PATIENCE).await.err(),
        peer.call(&Configure::Approval { required: false }, PATIENCE).await.err(),
    ];
    peer.close();
    for answer in answers {
        ensure!(
            matches!(&answer, Some(CallError::Failed(f)) if f.message.contains("not served")),
            "{answer:?}"
        );
    }
    assert_eq!(dashboard.shape().await?, before);
    ensure!(product.cli(&["policy"]).await?.contains("need approval"));
    dashboard.page.press("Discard").await
}
