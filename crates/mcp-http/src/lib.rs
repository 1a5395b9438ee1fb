//! Internal to Agentic Tabs: its items may change in any release.
//!
//! MCP over Streamable HTTP, on loopback only.

mod callers;
mod guard;

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use agentic_tabs_hub::{Environment, Link};
use agentic_tabs_mcp::{MAX_REQUEST_BYTES, Profile, Server};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::callers::{Pool, Session};
use crate::guard::Guard;

/// What any other path answers, by which this server can be told from another program.
pub const SIGNPOST: &str = "Agentic Tabs serves MCP at /mcp.";

const MAX_CONNECTIONS: usize = 512;
/// A request's head must arrive within this. It also ends idle connections, so it is longer than
/// the five seconds for which common clients reuse one.
const HEAD_DEADLINE: Duration = Duration::from_secs(8);
const SESSION_IDLE: Duration = Duration::from_secs(24 * 3600);

/// Whether clients need a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Auth {
    /// As `config.toml` says: by default, yes.
    Configured,
    /// No.
    Off,
}

/// Why the server is not running.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// Something else listens on the port.
    #[error(
        "Port {0} is held by another program, or by a server that is running already. Stop it, or set AGENTIC_TABS_HTTP_PORT."
    )]
    PortTaken(u16),
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Serves until the process ends. Prints its URL to standard error once it listens.
pub fn serve(environment: &Environment, profile: Profile, auth: Auth) -> Result<(), ServeError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let port = environment.http_port;
    let listener =
        runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).map_err(|error| {
            match error.kind() {
                io::ErrorKind::AddrInUse => ServeError::PortTaken(port),
                _ => error.into(),
            }
        })?;
    eprintln!("Serving MCP at {}", environment.http_url());
    runtime.block_on(listen(listener, environment, profile, auth));
    Ok(())
}

async fn listen(listener: TcpListener, environment: &Environment, profile: Profile, auth: Auth) {
    let first = Link::new(environment.clone(), "http");
    tokio::spawn(async move { first.start_hub().await });

    let (pool, home) = (Pool::start(environment.clone()), environment.home.clone());
    let server = move || Ok(Server::new(profile, &home, Session::new(Arc::clone(&pool))));
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(SESSION_IDLE);
    let sessions = Arc::new(sessions);
    let config =
        StreamableHttpServerConfig::default().with_max_request_body_bytes(MAX_REQUEST_BYTES);
    let mcp = StreamableHttpService::new(server, Arc::clone(&sessions), config);
    let guard = Arc::new(Guard { environment: environment.clone(), auth, sessions });

    let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = Arc::clone(&connections).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let (mcp, guard) = (mcp.clone(), Arc::clone(&guard));
        tokio::spawn(async move {
            let service = service_fn(|request| async {
                Ok::<_, Infallible>(match guard.admit(request).await {
                    Ok(request) => mcp.handle(request).await,
                    Err(refusal) => refusal.into_response(),
                })
            });
            drop(stream.set_nodelay(true));
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEAD_DEADLINE).max_buf_size(64 << 10);
            drop(http.serve_connection(TokioIo::new(stream), service).await);
            drop(permit);
        });
    }
}
