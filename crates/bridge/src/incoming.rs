//! A call from the other side.

use agentic_tabs_protocol::calls::Call;
use agentic_tabs_protocol::{ErrorCode, Fault, Frame, Json, Progress};
use tokio_util::sync::CancellationToken;

use crate::Peer;
use crate::peer::{encode, malformed, to_json};

/// A call that awaits its answer. Dropping it fails the call, so the caller never hangs.
pub struct Incoming {
    method: String,
    params: Json,
    reporter: Reporter,
    answered: bool,
}

/// Lets a running call report progress and notice cancellation.
#[derive(Clone, Default)]
pub struct Reporter {
    call: Option<(Peer, u32)>,
    cancel: CancellationToken,
}

impl Incoming {
    pub(crate) fn new(
        peer: Peer,
        id: u32,
        method: String,
        params: Json,
        cancel: CancellationToken,
    ) -> Self {
        Self {
            method,
            params,
            reporter: Reporter { call: Some((peer, id)), cancel },
            answered: false,
        }
    }

    /// The name of the method.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The call's line back to its caller.
    pub fn reporter(&self) -> Reporter {
        self.reporter.clone()
    }

    /// Reads the call as a `C`, runs `handler` on it and sends the answer.
    pub async fn serve<C: Call, F>(mut self, handler: impl FnOnce(C) -> F)
    where
        F: Future<Output = Result<C::Reply, Fault>>,
    {
        let Some((peer, id)) = self.reporter.call.clone() else { return };
        let reply = match serde_json::from_str(self.params.get()) {
            Ok(call) => handler(call).await,
            Err(error) => Err(malformed(error)),
        };
        let text = reply
            .and_then(|reply| encode(&Frame::Reply { id, result: to_json(&reply)? }))
            .or_else(|fault| encode(&Frame::Fail { id, fault }));
        if let Ok(text) = text {
            self.answered = peer.send(text).await;
        }
    }
}

impl Drop for Incoming {
    fn drop(&mut self) {
        let Some((peer, id)) = &self.reporter.call else { return };
        peer.finished(*id);
        if !self.answered {
            let text =
                format!("The call {:?} was not served. Run `agentic-tabs doctor`.", self.method);
            peer.send_if_room(&Frame::Fail {
                id: *id,
                fault: ErrorCode::CommandFailed.fault(text),
            });
        }
    }
}

impl Reporter {
    /// Tells the caller how far the call has come. A slow caller misses some reports.
    pub fn report(&self, progress: Progress) {
        if let Some((peer, id)) = &self.call {
            peer.send_if_room(&Frame::Progress { id: *id, progress });
        }
    }

    /// Set when the caller asks the call to stop.
    pub fn cancellation(&self) -> &CancellationToken {
        &self.cancel
    }

    /// Resolves once nobody awaits the answer: the caller has cancelled, or gone.
    pub async fn abandoned(&self) {
        match &self.call {
            Some((peer, _)) => {
                self.cancel.run_until_cancelled(peer.closed()).await.unwrap_or_default()
            }
            None => self.cancel.cancelled().await,
        }
    }
}
