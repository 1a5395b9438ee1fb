//! From a TCP stream to an authenticated connection.

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use agentic_tabs_protocol::handshake::{self, Message as Greeting, Refusal, Role};
use agentic_tabs_protocol::{ExtensionId, MAX_MESSAGE_BYTES, Token};
use futures_util::{SinkExt, StreamExt, future};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::{Role as Side, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};

use crate::Connection;

const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(5);

/// Windows takes two seconds to refuse a connection, and no time to make one over loopback.
const CONNECT_DEADLINE: Duration =
    if cfg!(windows) { Duration::from_millis(150) } else { HANDSHAKE_DEADLINE };

/// A stranger may make the hub hold no more than this.
const MAX_HANDSHAKE_BYTES: usize = 1024;

type Socket = WebSocketStream<TcpStream>;

/// Why no connection came about.
#[derive(Debug, thiserror::Error)]
pub enum BridgeError {
    /// The socket failed, or nothing listens.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The other side is no WebSocket, or hung up.
    #[error("{0}")]
    WebSocket(Box<tungstenite::Error>),
    /// The handshake took too long.
    #[error("no handshake within {} s", HANDSHAKE_DEADLINE.as_secs())]
    TimedOut,
    /// The handshake failed.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl From<tungstenite::Error> for BridgeError {
    fn from(error: tungstenite::Error) -> Self {
        Self::WebSocket(Box::new(error))
    }
}

/// What came of a connection to the hub.
pub enum Accepted {
    /// It proved a token.
    Proved(Role, Connection),
    /// It came in good form, with a token that the hub does not know.
    WrongToken(Role),
    /// It only asked whether anything listens. Chromium slows down WebSockets that keep failing,
    /// so the extension asks this way first.
    Knock,
}

/// 32 bytes from the system's secure random source.
pub fn random() -> io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}

/// Connects to the hub on `port` as a frontend.
pub async fn connect(port: u16, token: &Token) -> Result<Connection, BridgeError> {
    let attempt = async {
        let stream = match timeout(
            CONNECT_DEADLINE,
            TcpStream::connect((Ipv4Addr::LOCALHOST, port)),
        )
        .await
        {
            Err(_) if cfg!(windows) => Err(io::Error::from(io::ErrorKind::ConnectionRefused))?,
            connected => connected.map_err(|_| BridgeError::TimedOut)??,
        };
        stream.set_nodelay(true)?;
        let (url, config) = (format!("ws://127.0.0.1:{port}"), Some(limit(MAX_MESSAGE_BYTES)));
        let (mut socket, _) =
            tokio_tungstenite::client_async_with_config(url, stream, config).await?;

        let (greeted, hello) = handshake::hello(Role::Frontend, port, random()?);
        send(&mut socket, &hello).await?;
        let (proved, proof) = greeted.prove(&receive(&mut socket).await?, token)?;
        send(&mut socket, &proof).await?;
        proved.finish(&receive(&mut socket).await?, token)?;
        Ok(open(socket))
    };
    timeout(HANDSHAKE_DEADLINE, attempt).await.map_err(|_| BridgeError::TimedOut)?
}

/// Runs the hub's side of the handshake. `is_paired` is asked of an extension with an unusual id,
/// and `tokens` only once a proof has arrived.
pub async fn accept(
    mut stream: TcpStream,
    is_paired: impl FnOnce(&ExtensionId) -> bool + Unpin,
    tokens: impl FnOnce() -> Vec<Token>,
) -> Result<Accepted, BridgeError> {
    let attempt = async {
        stream.set_nodelay(true)?;
        let port = stream.local_addr()?.port();
        let mut start = [0; 4096];
        if stream.peek(&mut start[..1]).await? == 1 && start[0] == b'H' {
            // Unread bytes would turn the close into a reset.
            let _request = stream.read(&mut start).await?;
            stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await?;
            return Ok(Accepted::Knock);
        }

        let mut role = None;
        let (check, config) = (OriginCheck(&mut role, is_paired), Some(limit(MAX_HANDSHAKE_BYTES)));
        let mut socket =
            tokio_tungstenite::accept_hdr_async_with_config(stream, check, config).await?;
        let role = role.ok_or(Refusal::WrongRole)?;

        let hello = receive(&mut socket).await?;
        let (challenged, challenge) = handshake::challenge(&hello, role, port, random()?)?;
        send(&mut socket, &challenge).await?;
        match challenged.finish(&receive(&mut socket).await?, &tokens()) {
            Ok(proof) => send(&mut socket, &proof).await?,
            Err(Refusal::WrongToken) => {
                send(&mut socket, &Greeting::Refused {}).await?;
                return Ok(Accepted::WrongToken(role));
            }
            Err(refusal) => return Err(refusal.into()),
        }
        // The client sends nothing until it has our proof, so no buffered bytes are lost here.
        let (stream, config) = (socket.into_inner(), Some(limit(MAX_MESSAGE_BYTES)));
        let socket = WebSocketStream::from_raw_socket(stream, Side::Server, config).await;
        Ok(Accepted::Proved(role, open(socket)))
    };
    timeout(HANDSHAKE_DEADLINE, attempt).await.map_err(|_| BridgeError::TimedOut)?
}

struct OriginCheck<'a, F>(&'a mut Option<Role>, F);

impl<F: FnOnce(&ExtensionId) -> bool> Callback for OriginCheck<'_, F> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let origin = request.headers().get("origin").map(|value| value.as_bytes());
        *self.0 = Role::for_origin(origin, self.1);
        self.0.map(|_| response).ok_or_else(|| {
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::FORBIDDEN;
            refusal
        })
    }
}

fn limit(bytes: usize) -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    config.max_message_size(Some(bytes)).max_frame_size(Some(bytes))
}

async fn send(socket: &mut Socket, greeting: &Greeting) -> Result<(), BridgeError> {
    let text = serde_json::to_string(greeting).map_err(io::Error::from)?;
    Ok(socket.send(Message::text(text)).await?)
}

async fn receive(socket: &mut Socket) -> Result<Greeting, BridgeError> {
    match socket.next().await.ok_or(tungstenite::Error::ConnectionClosed)?? {
        Message::Text(text) => Ok(serde_json::from_str(&text).map_err(|_| Refusal::Unexpected)?),
        _ => Err(Refusal::Unexpected.into()),
    }
}

fn open(socket: Socket) -> Connection {
    let (sink, stream) = socket.split();
    let sink = sink.with(|text: String| future::ok::<_, tungstenite::Error>(Message::text(text)));
    let texts = stream.take_while(|message| future::ready(message.is_ok())).filter_map(|message| {
        future::ready(match message {
            Ok(Message::Text(text)) => Some(text.as_str().to_owned()),
            _ => None,
        })
    });
    Connection::over(sink, texts)
}
