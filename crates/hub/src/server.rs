//! The hub's life: bind the port, serve, and leave when idle or asked to.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use agentic_tabs_bridge::{Accepted, accept};
use agentic_tabs_commands::Services;
use agentic_tabs_engine::settings::protect_pages_of;
use agentic_tabs_engine::{Engine, Rejection};
use agentic_tabs_protocol::handshake::Role;
use agentic_tabs_protocol::{ExtensionId, VERSION};
use agentic_tabs_store::Store;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{Instant, interval, sleep, timeout};
use tracing_appender::rolling::{RollingFileAppender, Rotation};

use crate::state::Hub;
use crate::{Environment, Home, Tokens, connection, platform};

const IDLE_EXIT: Duration = Duration::from_secs(600);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);
/// How long a stopping hub lets its calls finish.
pub(crate) const DRAIN: Duration = Duration::from_secs(120);
const MAX_HANDSHAKES: usize = 256;
const LOG_DAYS: usize = 7;

/// Is the hub, until it is idle or stopped. Binding the port decides a race between two.
pub fn run_hub(environment: &Environment) -> io::Result<()> {
    #[cfg(windows)]
    if let Some(started) = crate::spawn::detach() {
        return started;
    }
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let listener =
        runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, environment.bridge_port)))?;
    let home = &environment.home;
    // Without a folder the hub still runs, to tell its clients what is wrong.
    drop(platform::create_private_folder(home.folder()));
    start_log(home);
    tracing::info!(version = VERSION, pid = std::process::id(), "hub started");

    let services = Services::new(Store::at(home.database()), home.config());
    listener.local_addr().iter().for_each(|at| _ = services.engine.address.set(*at));
    let hub = Hub::new(services, home.clone());
    // Whatever uses the database is a task, or a slow disk would keep connections waiting.
    runtime.spawn(hub.services.clone().run_schedule());
    let idle = runtime.spawn(hub.clone().prune_until_idle());
    runtime.block_on(async {
        tokio::select! {
            () = hub.listen(&listener, home) => {}
            _ = idle => {}
            () = hub.drain() => {}
        }
    });
    hub.services.engine.stopping.cancel();
    hub.services.close();
    // Connections close after the port does, so whoever waits on one finds the port free.
    drop(listener);
    tracing::info!("hub stopped");
    Ok(())
}

/// Whether a copy from a store is paired. Its pages are closed to agents before it gets in.
fn admit_extension(home: &Home, id: &ExtensionId) -> bool {
    let is_paired = Tokens::of(home).is_ok_and(|tokens| tokens.extensions.contains(id));
    if is_paired {
        protect_pages_of(id);
    }
    is_paired
}

fn start_log(home: &Home) {
    let files = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(LOG_DAYS);
    drop(platform::create_private_folder(&home.logs()));
    if let Ok(files) = files.filename_prefix("hub").filename_suffix("log").build(home.logs()) {
        // On a full disk its complaint to standard error would fail too, and that panics.
        let log = tracing_subscriber::fmt().log_internal_errors(false);
        drop(log.with_target(false).with_writer(files).try_init());
    }
}

impl Hub {
    async fn listen(&self, listener: &TcpListener, home: &Home) {
        let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
        while let Ok(permit) = Arc::clone(&handshakes).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely.
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let (hub, home) = (self.clone(), home.clone());
            tokio::spawn(async move {
                let tokens = || Tokens::of(&home).map(Tokens::for_bridge).unwrap_or_default();
                let accepted = accept(stream, |id| admit_extension(&home, id), tokens).await;
                drop(permit);
                match accepted {
                    Ok(Accepted::Proved(role, connection)) => {
                        connection::serve(hub, role, connection).await
                    }
                    Ok(Accepted::WrongToken(Role::Browser)) => {
                        hub.services.engine.browsers.note_rejection(Rejection::WrongToken)
                    }
                    // Strangers get no line in the log, or they could fill the disk.
                    _ => {}
                }
            });
        }
    }

    /// Prunes the history, and returns once nobody has needed the hub for a while.
    async fn prune_until_idle(self) {
        let (mut check, mut prune) = (interval(IDLE_EXIT / 60), interval(PRUNE_EVERY));
        let mut needed_at = Instant::now();
        while needed_at.elapsed() < IDLE_EXIT {
            tokio::select! {
                _ = check.tick() => {}
                _ = prune.tick() => {
                    if let Err(fault) = self.services.prune() {
                        tracing::warn!(code = %fault.code, "the history was not pruned");
                    }
                }
            }
            if !self.services.is_idle() {
                needed_at = Instant::now();
            }
        }
    }

    async fn drain(&self) {
        let Engine { stopping, tasks, .. } = &*self.services.engine;
        stopping.cancelled().await;
        tasks.close();
        drop(timeout(DRAIN, tasks.wait()).await);
        // The last replies are queued but perhaps not yet written.
        sleep(Duration::from_millis(50)).await;
    }
}
