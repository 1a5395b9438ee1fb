//! Starts a hub that holds none of its starter's pipes, and outlives it.

use std::io;
use std::process::{Command, Stdio};

use crate::{Environment, program};

/// A frontend starts the hub by running its own program with this argument.
pub const HUB_ARGUMENT: &str = "hub";
/// After [`HUB_ARGUMENT`], it makes a process start the real hub and exit.
const DETACH: &str = "--detach";

pub(crate) fn spawn_hub(environment: &Environment) -> io::Result<()> {
    let copy = cfg!(windows).then(|| environment.home.lasting_program().ok()).flatten();
    let mut command = Command::new(copy.map_or_else(program::own_path, Ok)?);
    command.arg(HUB_ARGUMENT).args(cfg!(windows).then_some(DETACH));
    command.envs(environment.variables()).current_dir(environment.home.folder());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        winsafe::co::CREATE::DETACHED_PROCESS.raw(),
    );
    let mut child = command.spawn()?;
    // Reaped, so that a hub that exits does not linger as a zombie.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// Starts the real hub, if that is what this process is for.
///
/// On Windows a `Command` passes on every pipe that we hold, and clients end their server's whole
/// tree of processes. So the hub inherits no handle, and its parent is gone.
#[cfg(windows)]
pub(crate) fn detach() -> Option<io::Result<()>> {
    use winsafe::co::CREATE;

    let start = |program: &str, job: CREATE| {
        let flags = CREATE::DETACHED_PROCESS | CREATE::NEW_PROCESS_GROUP | job;
        let (line, mut startup) = (format!("\"{program}\" {HUB_ARGUMENT}"), Default::default());
        winsafe::CreateProcess(
            Some(program),
            Some(&line),
            None,
            None,
            false,
            flags,
            &[],
            None,
            &mut startup,
        )
    };
    std::env::args_os().any(|argument| argument == DETACH).then(|| {
        let program = program::own_path()?.to_string_lossy().into_owned();
        // A client's job may forbid leaving it. The hub then ends with that client.
        let started = start(&program, CREATE::BREAKAWAY_FROM_JOB)
            .or_else(|_| start(&program, CREATE::NoValue));
        started.map(drop).map_err(|error| io::Error::from_raw_os_error(error.raw().cast_signed()))
    })
}
