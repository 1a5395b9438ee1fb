//! `rmcp`'s line transport, with an answer for the lines that it would drop in silence.

use std::io;

use agentic_tabs_mcp::MAX_REQUEST_BYTES;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::mpsc;

pub(crate) struct Screened {
    lines: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    refusals: mpsc::Receiver<ServerJsonRpcMessage>,
}

impl Screened {
    pub(crate) fn stdio() -> Self {
        let ((ours, theirs), (refuse, refusals)) = (tokio::io::duplex(64 << 10), mpsc::channel(1));
        tokio::spawn(screen(ours, refuse));
        let lines = AsyncRwTransport::new_server(theirs, tokio::io::stdout());
        Self { lines: lines.with_max_line_length(MAX_REQUEST_BYTES), refusals }
    }
}

/// Passes standard input on. An oversized line goes in pieces, for `rmcp` to refuse.
async fn screen(mut to: DuplexStream, refuse: mpsc::Sender<ServerJsonRpcMessage>) -> Option<()> {
    let (mut input, mut starts_line) = (BufReader::new(tokio::io::stdin()), true);
    loop {
        let mut piece = Vec::new();
        (&mut input).take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut piece).await.ok()?;
        let ends_line = *piece.last()? == b'\n';
        match (starts_line && ends_line).then(|| refusal(&piece)).flatten() {
            Some(refusal) => refuse.send(refusal).await.ok()?,
            None => to.write_all(&piece).await.ok()?,
        }
        starts_line = ends_line;
    }
}

fn refusal(line: &[u8]) -> Option<ServerJsonRpcMessage> {
    /// Skipping a value, unlike reading it, has no limit of depth.
    #[derive(serde::Deserialize)]
    struct Head {
        id: RequestId,
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let error =
        serde_json::from_slice::<serde_json::Value>(line).err().filter(|_| !line.is_empty())?;
    let id = serde_json::from_slice::<Head>(line).ok().map(|head| head.id);
    let text =
        format!("Nothing ran: {error}. Send one JSON message a line, under 128 levels deep.");
    Some(ServerJsonRpcMessage::error(ErrorData::parse_error(text, None), id))
}

impl Transport<RoleServer> for Screened {
    type Error = io::Error;

    fn send(
        &mut self,
        item: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.lines.send(item)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            tokio::select! {
                message = self.lines.receive() => return message,
                Some(refusal) = self.refusals.recv() => drop(tokio::spawn(self.lines.send(refusal))),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.lines.close().await
    }
}
