//! Just enough of the DevTools protocol to look behind the product's back.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::{PATIENCE, eventually};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Clone)]
pub(crate) struct DevTools(Arc<Mutex<(Socket, u64)>>);

/// A page or a worker, with DevTools attached.
pub struct Page {
    devtools: DevTools,
    session: Value,
    pub(crate) target: Value,
}

impl DevTools {
    pub(crate) async fn connect(url: &str) -> Result<Self> {
        let (socket, _) = tokio_tungstenite::connect_async_with_config(url, None, true).await?;
        Ok(Self(Arc::new(Mutex::new((socket, 0)))))
    }

    pub(crate) async fn send(&self, method: &str, params: Value) -> Result<Value> {
        self.exchange(json!({"method": method, "params": params})).await
    }

    async fn exchange(&self, mut request: Value) -> Result<Value> {
        let (socket, id) = &mut *self.0.lock().await;
        *id += 1;
        request["id"] = json!(id);
        socket.send(Message::text(request.to_string())).await?;
        loop {
            let message = tokio::time::timeout(PATIENCE * 3, socket.next())
                .await?
                .context("the browser has gone")??;
            let mut reply: Value = serde_json::from_slice(&message.into_data())?;
            // A page that closes leaves its pending command unanswered.
            let is_detached = reply["method"] == "Target.detachedFromTarget"
                && reply["params"]["sessionId"] == request["sessionId"];
            ensure!(!is_detached, "the page closed during {}", request["method"]);
            if reply["id"] == request["id"] {
                ensure!(
                    reply["error"].is_null(),
                    "{} failed: {}",
                    request["method"],
                    reply["error"]
                );
                return Ok(reply["result"].take());
            }
        }
    }

    /// The ids of the targets whose URL ends with `suffix`, once there is one.
    pub(crate) async fn targets(&self, suffix: &str) -> Result<Vec<Value>> {
        eventually(suffix, async || {
            let targets = self.send("Target.getTargets", json!({})).await?;
            let targets = targets["targetInfos"].as_array().into_iter().flatten();
            let found: Vec<Value> = targets
                .filter(|t| t["url"].as_str().is_some_and(|url| url.ends_with(suffix)))
                .map(|t| t["targetId"].clone())
                .collect();
            Ok((!found.is_empty()).then_some(found))
        })
        .await
    }

    pub(crate) async fn target(&self, suffix: &str) -> Result<Value> {
        Ok(self.targets(suffix).await?.swap_remove(0))
    }

    pub(crate) async fn attach(&self, target: Value) -> Result<Page> {
        let mut attached = self
            .send("Target.attachToTarget", json!({"targetId": target, "flatten": true}))
            .await?;
        Ok(Page { devtools: self.clone(), session: attached["sessionId"].take(), target })
    }
}

impl Page {
    /// Sends a DevTools command.
    pub async fn send(&self, method: &str, params: Value) -> Result<Value> {
        self.devtools
            .exchange(json!({"sessionId": self.session, "method": method, "params": params}))
            .await
    }

    /// Runs the body of an async function, as if on a person's gesture, and returns its value.
    pub async fn eval(&self, body: &str) -> Result<Value> {
        let expression = format!("(async () => {{ {body} }})()");
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true, "userGesture": true});
        let mut result = self.send("Runtime.evaluate", params).await?;
        ensure!(
            result["exceptionDetails"].is_null(),
            "`{body:.200}` threw {}",
            result["exceptionDetails"]["exception"]["description"]
        );
        Ok(result["result"]["value"].take())
    }

    /// Waits until the expression `condition` holds.
    pub async fn until(&self, condition: &str) -> Result<()> {
        eventually(condition, async || {
            Ok((self.eval(&format!("return Boolean({condition})")).await? == true).then_some(()))
        })
        .await
    }

    /// Lets go of the target.
    pub async fn detach(self) -> Result<()> {
        self.devtools
            .send("Target.detachFromTarget", json!({"sessionId": self.session}))
            .await
            .map(drop)
    }

    /// Closes the page, or stops the worker.
    pub async fn close(self) -> Result<()> {
        self.devtools.send("Target.closeTarget", json!({"targetId": self.target})).await.map(drop)
    }
}
