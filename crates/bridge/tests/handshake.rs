//! Who gets a connection, over real loopback sockets.

#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

use std::time::Duration;

use agentic_tabs_bridge::{Accepted, BridgeError, accept, connect};
use agentic_tabs_protocol::calls::tabs::Ping;
use agentic_tabs_protocol::handshake::{self, Message, Refusal, Role};
use agentic_tabs_protocol::{EXTENSION_ORIGIN, Token};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{WebSocketStream, tungstenite};

type Socket = WebSocketStream<TcpStream>;

fn token() -> Token {
    Token::from_bytes([7; 32])
}

struct Hub(std::sync::Arc<TcpListener>, u16);

impl Hub {
    async fn bind() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        Self(listener.into(), port)
    }

    fn accept(&self) -> JoinHandle<Result<Accepted, BridgeError>> {
        let listener = self.0.clone();
        tokio::spawn(async move {
            accept(
                listener.accept().await?.0,
                |_| false,
                || vec![Token::from_bytes([1; 32]), token()],
            )
            .await
        })
    }

    async fn dial(&self, origin: Option<&str>) -> Result<Socket, tungstenite::Error> {
        let mut request = format!("ws://127.0.0.1:{}", self.1).into_client_request()?;
        request.headers_mut().extend(
            origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())),
        );
        Ok(tokio_tungstenite::client_async(
            request,
            TcpStream::connect(("127.0.0.1", self.1)).await?,
        )
        .await?
        .0)
    }
}

async fn hear(socket: &mut Socket) -> Option<Message> {
    serde_json::from_slice(&socket.next().await?.ok()?.into_data()).ok()
}

async fn say(socket: &mut Socket, message: &Message) -> Option<Message> {
    socket.send(serde_json::to_string(message).unwrap().into()).await.ok()?;
    hear(socket).await
}

#[tokio::test]
async fn the_right_token_connects_and_a_wrong_one_is_refused() {
    let hub = Hub::bind().await;
    let accepted = hub.accept();
    let client = connect(hub.1, &token()).await.unwrap();
    let Ok(Accepted::Proved(Role::Frontend, mut server)) = accepted.await.unwrap() else {
        panic!("not accepted")
    };
    tokio::spawn(
        async move { server.calls.recv().await.unwrap().serve(async |Ping {}| Ok(())).await },
    );
    client.peer.call(&Ping {}, Duration::from_secs(60)).await.unwrap();

    let accepted = hub.accept();
    assert!(matches!(
        connect(hub.1, &Token::from_bytes([8; 32])).await,
        Err(BridgeError::Refused(Refusal::WrongToken))
    ));
    assert!(matches!(accepted.await.unwrap(), Ok(Accepted::WrongToken(Role::Frontend))));
}

#[tokio::test]
async fn a_role_needs_its_origin() {
    let hub = Hub::bind().await;
    for origin in [
        "https://evil.test",
        "null",
        "",
        "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        &format!("{EXTENSION_ORIGIN}.evil.test"),
    ] {
        let accepted = hub.accept();
        assert!(
            matches!(hub.dial(Some(origin)).await, Err(tungstenite::Error::Http(refusal)) if refusal.status() == 403),
            "{origin}"
        );
        assert!(accepted.await.unwrap().is_err());
    }
    for (origin, role) in [(None, Role::Browser), (Some(EXTENSION_ORIGIN), Role::Frontend)] {
        let accepted = hub.accept();
        assert_eq!(
            say(&mut hub.dial(origin).await.unwrap(), &handshake::hello(role, hub.1, [0; 32]).1)
                .await,
            None
        );
        assert!(matches!(accepted.await.unwrap(), Err(BridgeError::Refused(Refusal::WrongRole))));
    }
}

#[tokio::test]
async fn a_replayed_or_relayed_proof_is_refused() {
    let hub = Hub::bind().await;
    let mut recorded = None;
    for (port, accepted) in [(hub.1, true), (hub.1, false), (hub.1 ^ 1, false)] {
        let outcome = hub.accept();
        let mut socket = hub.dial(None).await.unwrap();
        let (greeted, hello) = handshake::hello(Role::Frontend, port, [3; 32]);
        let (_, fresh) = greeted.prove(&say(&mut socket, &hello).await.unwrap(), &token()).unwrap();
        let proof = if port == hub.1 { recorded.get_or_insert(fresh).clone() } else { fresh };
        assert_eq!(say(&mut socket, &proof).await != Some(Message::Refused {}), accepted);
        assert_eq!(matches!(outcome.await.unwrap(), Ok(Accepted::Proved(..))), accepted);
    }
}

#[tokio::test]
async fn a_fake_hub_cannot_guess_or_reflect_a_proof() {
    for reflects in [true, false] {
        let Hub(listener, port) = Hub::bind().await;
        tokio::spawn(async move {
            let mut socket =
                tokio_tungstenite::accept_async(listener.accept().await.unwrap().0).await.unwrap();
            let Some(Message::Hello { nonce, .. }) = hear(&mut socket).await else {
                panic!("no hello")
            };
            let theirs =
                say(&mut socket, &Message::Challenge { nonce: nonce.clone() }).await.unwrap();
            // Failing here hangs up, which the client does not report as a fake hub.
            assert!(!format!("{nonce} {theirs:?}").contains(&token().reveal()));
            say(
                &mut socket,
                &if reflects { theirs } else { Message::Proof { proof: "0".repeat(64) } },
            )
            .await;
        });
        assert!(matches!(
            connect(port, &token()).await,
            Err(BridgeError::Refused(Refusal::FakeHub))
        ));
    }
}

#[tokio::test]
async fn a_stranger_cannot_call_or_send_much() {
    let hub = Hub::bind().await;
    let padded = serde_json::to_string(&handshake::hello(Role::Frontend, hub.1, [0; 32]).1)
        .unwrap()
        + &" ".repeat(2000);
    for text in [r#"{"call":{"id":1,"method":"stop","params":{}}}"#, "[[[[", &padded] {
        let accepted = hub.accept();
        let mut socket = hub.dial(None).await.unwrap();
        socket.send(text.into()).await.unwrap();
        assert_eq!(hear(&mut socket).await, None);
        assert!(accepted.await.unwrap().is_err());
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_stranger_is_dropped() {
    let hub = Hub::bind().await;
    let _silent = TcpStream::connect(("127.0.0.1", hub.1)).await.unwrap();
    assert!(matches!(hub.accept().await.unwrap(), Err(BridgeError::TimedOut)));
}
