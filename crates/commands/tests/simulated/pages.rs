//! Fixed answers to the calls about pages, which the simulator does not model.

use std::future::ready;

use agentic_tabs_bridge::Incoming;
use agentic_tabs_protocol::ErrorCode;
use agentic_tabs_protocol::calls::action::{Act, StageFile};
use agentic_tabs_protocol::calls::page::*;
use agentic_tabs_protocol::calls::tabs::ReadText;
use agentic_tabs_protocol::calls::watch::*;
use agentic_tabs_protocol::calls::{Call, TabKey};
use agentic_tabs_simulator::Browser;
use serde_json::{Value, json};

use crate::extension::{id, key};

/// What every page says.
pub(crate) const PAGE_TEXT: &str = "Balance";
/// An action on a target with this in its name fails, and quotes the page.
pub(crate) const ABSENT: &str = "Absent";

async fn reply<C: Call>(call: Incoming, reply: Value) {
    call.serve(|_: C| ready(Ok(serde_json::from_value(reply).unwrap()))).await;
}

pub(crate) async fn answer(call: Incoming, browser: &mut Browser) {
    let params: Value = serde_json::from_str(call.params()).unwrap();
    let tab = id(TabKey(params["tab"].as_i64().unwrap_or(1) as i32));
    let url = browser.tab(tab).map(|tab| tab.url.clone()).unwrap_or_default();
    let (text, page) = (PAGE_TEXT, json!({"url": url, "title": ""}));
    let element = json!({"line": text, "signals": {"role": "button", "name": text}});
    let hidden = || browser.snapshot.tabs().filter(|tab| !tab.active);
    let listed: Value =
        hidden().map(|it| json!({"tab": key(it.id), "url": it.url, "asleep": false})).collect();
    let opened: Value = hidden().map(|it| json!({"tab": key(it.id), "takenOver": false})).collect();
    let log = json!({"total": 1, "entries": [text]});
    match call.method() {
        Act::METHOD if call.params().contains(ABSENT) => {
            call.serve(|_: Act| ready(Err(ErrorCode::NotFound.fault(text)))).await
        }
        Act::METHOD if params["action"]["until"]["state"] == "hidden" => {
            call.serve(|_: Act| ready(Err(ErrorCode::Timeout.fault("It is still there.")))).await
        }
        Act::METHOD => {
            let effects = json!({"element": element, "mends": [], "secret": false, "notes": [text],
                "changes": text, "opened": [], "downloads": [], "dialog": {"kind": "alert", "message": text}});
            reply::<Act>(call, effects).await
        }
        ReadText::METHOD => {
            reply::<ReadText>(call, json!({"title": "", "frames": [{"url": url, "text": text}]}))
                .await
        }
        OpenPage::METHOD => reply::<OpenPage>(call, json!(key(tab))).await,
        LocatePage::METHOD => reply::<LocatePage>(call, json!(url)).await,
        ShowPage::METHOD => reply::<ShowPage>(call, Value::Null).await,
        MarkOpened::METHOD => reply::<MarkOpened>(call, Value::Null).await,
        ReleasePage::METHOD => reply::<ReleasePage>(call, Value::Null).await,
        StageFile::METHOD => reply::<StageFile>(call, Value::Null).await,
        ListOpened::METHOD => reply::<ListOpened>(call, opened).await,
        ReadPage::METHOD => {
            reply::<ReadPage>(
                call,
                json!({"page": page, "text": text, "linesLeft": 0, "cut": false}),
            )
            .await
        }
        CollectRows::METHOD => {
            reply::<CollectRows>(call, json!({"columns": [], "rows": [[text]]})).await
        }
        CheckSyntax::METHOD => reply::<CheckSyntax>(call, Value::Null).await,
        FindElements::METHOD => {
            reply::<FindElements>(call, json!({"total": 1, "elements": [element]})).await
        }
        DescribePage::METHOD => {
            reply::<DescribePage>(
                call,
                json!({"page": page, "loading": false, "debugger": false, "focused": text}),
            )
            .await
        }
        TakeScreenshot::METHOD => {
            reply::<TakeScreenshot>(
                call,
                json!({"base64": "/9j/", "width": 1, "height": 1, "scale": 1, "cut": false}),
            )
            .await
        }
        Evaluate::METHOD => reply::<Evaluate>(call, json!({"text": text, "charsLeft": 0})).await,
        ReadConsole::METHOD => reply::<ReadConsole>(call, log).await,
        ReadNetwork::METHOD => reply::<ReadNetwork>(call, log).await,
        ListPageTools::METHOD => reply::<ListPageTools>(call, log).await,
        ListPages::METHOD => reply::<ListPages>(call, listed).await,
        ExpectScripts::METHOD => reply::<ExpectScripts>(call, listed).await,
        ReconcileScripts::METHOD => reply::<ReconcileScripts>(call, json!([])).await,
        RunScript::METHOD => {
            reply::<RunScript>(call, json!({"value": json!(text).to_string(), "emitted": []})).await
        }
        Observe::METHOD => {
            let seen = json!({"url": url, "revision": "1", "status": 200, "asksPassword": false, "content": {"found": text}});
            reply::<Observe>(call, seen).await
        }
        QueryUrl::METHOD => {
            let found = json!([[{"cells": [[text], ["https://b.test/"]]}], [], [], []]);
            reply::<QueryUrl>(call, json!({"url": url, "title": "", "found": found})).await
        }
        _ => {}
    }
}
