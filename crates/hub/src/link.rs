//! A frontend's connection to the hub, which it finds, starts or replaces as needed.

use std::io::ErrorKind;
use std::time::Duration;

use agentic_tabs_bridge::{BridgeError, CallError, Peer, Watch, connect, lock};
use agentic_tabs_commands::CATALOG;
use agentic_tabs_engine::Effect;
use agentic_tabs_protocol::calls::hub::{
    EraseHistory, EraseSessions, FindLeftovers, Introduce, Outcome, Run, Stop,
};
use agentic_tabs_protocol::handshake::Refusal;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault, PROTOCOL, VERSION};
use semver::Version;
use serde::Serialize;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

use crate::server::DRAIN;
use crate::spawn::spawn_hub;
use crate::{Environment, Tokens};

/// A command that reports no progress for this long has hung. Its own waits are all shorter.
const CALL_DEADLINE: Duration = Duration::from_secs(300);
const GREETING_DEADLINE: Duration = Duration::from_secs(10);
const START_DEADLINE: Duration = Duration::from_secs(15);
/// A hub that is exiting drops connections for a moment, just as a foreign program does.
const STRANGER_GRACE: Duration = Duration::from_secs(1);
const RESPAWN_AFTER: Duration = Duration::from_secs(2);
const ATTEMPTS: usize = 3;

/// One client of the hub. It connects on first use, and again after the hub has died.
pub struct Link {
    environment: Environment,
    name: std::sync::Mutex<String>,
    is_patient: bool,
    /// The connection, and the name that the hub knows it by.
    connection: Mutex<Option<(Peer, String)>>,
}

impl Link {
    /// A link for the client called `name`.
    pub fn new(environment: Environment, name: &str) -> Self {
        Self {
            environment,
            name: name.to_owned().into(),
            is_patient: false,
            connection: Mutex::default(),
        }
    }

    /// For a client with no time limit of its own, whose calls wait for approval to the end.
    #[must_use]
    pub fn patient(mut self) -> Self {
        self.is_patient = true;
        self
    }

    /// The client's name, for policy and the audit log.
    pub fn name(&self) -> String {
        lock(&self.name).clone()
    }

    /// Changes the name, from the next call on.
    pub fn rename(&self, name: &str) {
        name.clone_into(&mut lock(&self.name));
    }

    /// Connects now, so that the browser is there by the first call.
    pub async fn warm_up(&self) -> Result<(), Fault> {
        self.peer().await.map(drop)
    }

    /// Starts a hub if none runs, without becoming its client.
    pub async fn start_hub(&self) -> Result<(), Fault> {
        self.find_or_start().await.map(|peer| peer.close())
    }

    /// Runs a command. It is repeated after a lost connection only if it changes nothing.
    pub async fn run(
        &self,
        command: &str,
        args: &impl Serialize,
        watch: Watch,
    ) -> Result<Outcome, Fault> {
        let only_reads = matches!(CATALOG.find(command)?.effect, Effect::Status | Effect::Read);
        let args = serde_json::value::to_raw_value(args)
            .map_err(|error| ErrorCode::InvalidArgument.fault(error.to_string()))?;
        let call = Run { command: command.to_owned(), args, patient: self.is_patient };
        for _ in 0..ATTEMPTS {
            let peer = self.peer().await?;
            match peer.call_watched(&call, CALL_DEADLINE, watch.clone()).await {
                Err(CallError::Failed(fault)) if fault.cause == Some(Cause::HubStopping) => {
                    await_exit(&peer).await?
                }
                Err(CallError::Unsent) => {}
                Err(CallError::Lost) if only_reads => {}
                result => return result.map_err(fault_of),
            }
        }
        Err(ErrorCode::NotConnected
            .fault("The hub keeps going away. Nothing changed. Run `agentic-tabs doctor`."))
    }

    /// Erases the journal and the audit log, and returns how many operations went.
    pub async fn erase_history(&self) -> Result<usize, Fault> {
        self.peer().await?.call(&EraseHistory {}, CALL_DEADLINE).await.map_err(fault_of)
    }

    /// Erases the saved sessions and the tabs that the person closed.
    pub async fn erase_sessions(&self) -> Result<(), Fault> {
        self.peer().await?.call(&EraseSessions {}, CALL_DEADLINE).await.map_err(fault_of)
    }

    /// A sentence about the files in which erased data remains, if there are any.
    pub async fn leftovers(&self) -> Result<Option<String>, Fault> {
        self.peer().await?.call(&FindLeftovers {}, CALL_DEADLINE).await.map_err(fault_of)
    }

    /// Has the hub finish its work and exit. Returns whether one was running.
    pub async fn stop(&self) -> Result<bool, Fault> {
        let Some(peer) = self.find().await? else { return Ok(false) };
        stop(&peer).await.map(|()| true)
    }

    async fn peer(&self) -> Result<Peer, Fault> {
        let mut connection = self.connection.lock().await;
        let name = self.name();
        let mut open = connection.clone().filter(|(peer, _)| !peer.is_closed());
        if let Some((peer, _)) = open.as_ref().filter(|(_, known_as)| *known_as == name) {
            return Ok(peer.clone());
        }
        let introduction = Introduce {
            name: name.clone(),
            version: VERSION.into(),
            protocol: PROTOCOL,
            browser: None,
        };
        for _ in 0..ATTEMPTS {
            let peer = match open.take() {
                Some((peer, _)) => peer,
                None => self.find_or_start().await?,
            };
            match peer.call(&introduction, GREETING_DEADLINE).await {
                Ok(hub) if is_older(&hub.version) => stop(&peer).await?,
                Ok(_) => return Ok(connection.insert((peer, name)).0.clone()),
                Err(_) => peer.close(),
            }
        }
        Err(ErrorCode::NotConnected
            .fault("An older hub keeps taking the port. Upgrade or restart the other agents."))
    }

    async fn find_or_start(&self) -> Result<Peer, Fault> {
        let start = Instant::now();
        let mut spawned_at: Option<Instant> = None;
        while start.elapsed() < START_DEADLINE {
            if let Some(peer) = self.find().await? {
                return Ok(peer);
            }
            if spawned_at.is_none_or(|at| at.elapsed() > RESPAWN_AFTER) {
                spawn_hub(&self.environment).map_err(|error| {
                    ErrorCode::NotConnected.fault(format!("The hub could not be started: {error}."))
                })?;
                spawned_at = Some(Instant::now());
            }
            sleep(Duration::from_millis(10)).await;
        }
        let port = self.environment.bridge_port;
        Err(ErrorCode::NotConnected
            .fault(format!("No hub came up on port {port}. Run `agentic-tabs hub` to see why.")))
    }

    /// The running hub, if there is one.
    async fn find(&self) -> Result<Option<Peer>, Fault> {
        let Environment { home, bridge_port: port, bridge_token, .. } = &self.environment;
        bridge_token.iter().try_for_each(|code| Tokens::pair(home, code))?;
        let start = Instant::now();
        let holder = loop {
            match connect(*port, &Tokens::of(home)?.pairing).await {
                Ok(connection) => return Ok(Some(connection.peer)),
                Err(BridgeError::Io(error)) if error.kind() == ErrorKind::ConnectionRefused => {
                    return Ok(None);
                }
                Err(_) if start.elapsed() < STRANGER_GRACE => {
                    sleep(Duration::from_millis(50)).await
                }
                Err(BridgeError::Refused(Refusal::WrongToken)) => {
                    break "the hub of another AGENTIC_TABS_HOME".to_owned();
                }
                Err(error) => {
                    break format!(
                        "another program ({})",
                        agentic_tabs_engine::text::plain(&error.to_string())
                    );
                }
            }
        };
        Err(ErrorCode::NotConnected.fault(format!(
            "Port {port} is held by {holder}. Stop it, or set AGENTIC_TABS_BRIDGE_PORT and run `agentic-tabs setup`."
        )))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.connection.get_mut().iter().for_each(|(peer, _)| peer.close());
    }
}

fn is_older(version: &str) -> bool {
    matches!((Version::parse(version), Version::parse(VERSION)), (Ok(theirs), Ok(ours)) if theirs < ours)
}

async fn stop(peer: &Peer) -> Result<(), Fault> {
    // The hub may be gone before its reply is read; what counts is that the connection ends.
    drop(peer.call(&Stop {}, GREETING_DEADLINE).await);
    await_exit(peer).await
}

async fn await_exit(peer: &Peer) -> Result<(), Fault> {
    timeout(DRAIN + GREETING_DEADLINE, peer.closed()).await.map_err(|_| {
        ErrorCode::Timeout
            .fault("The hub did not exit. End its process; `agentic-tabs status` gives the pid.")
    })
}

fn fault_of(error: CallError) -> Fault {
    match error {
        CallError::Failed(fault) => fault,
        error => ErrorCode::OutcomeUnknown.fault(format!(
            "The hub did not answer ({error}), so the change may be partly made. `history` shows how far it got, and undo restores the start."
        )),
    }
}
