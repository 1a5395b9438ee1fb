//! Keeps projects in step with their groups. Each extension knows the projects' names, and collects
//! renames and hand-made moves until the hub asks for them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::{Browser, Context, Engine, PERSON};
use agentic_tabs_protocol::calls::projects::{
    FollowProjects, GroupRename, Lesson, ProjectChange, ProjectChanges,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;
use tokio::time::timeout;

use super::{Draft, valid_name};

/// How long a command waits for the browsers. What it misses is made up for at the next tick.
const PATIENCE: Duration = Duration::from_secs(10);
/// A person who goes on moving tabs does not hold up a command for ever.
const MAX_ROUNDS: usize = 4;

#[derive(Default)]
struct Following {
    told: Mutex<Vec<Told>>,
    /// Held for a whole exchange, so that no change is applied after a later one.
    turn: tokio::sync::Mutex<()>,
}

/// What one connection was last told.
struct Told {
    browser: Browser,
    projects: Vec<String>,
    is_complete: bool,
}

/// Which browsers to ask.
#[derive(Clone, Copy)]
enum Asking {
    /// Those that know other projects than there are.
    Outdated,
    /// Also those whose last exchange failed.
    Unfinished,
    /// Every one, if there is any project.
    All,
}

/// Takes in what the person has done up to now, and returns the renames that cannot be followed.
/// Call it before reading the projects, and without a [`MutationGuard`].
pub(crate) async fn catch_up(cx: &Context) -> Vec<GroupRename> {
    timeout(PATIENCE, ask(&cx.engine, Asking::All)).await.unwrap_or_default()
}

/// Tells the browsers of any project that has come, gone or been renamed.
pub async fn announce_projects(engine: &Arc<Engine>) {
    drop(timeout(PATIENCE, ask(engine, Asking::Outdated)).await);
}

/// Asks each browser as it connects, until the hub is stopping.
pub async fn follow_projects(engine: Arc<Engine>) {
    while engine.next_second().await {
        ask(&engine, Asking::Unfinished).await;
    }
}

async fn ask(engine: &Arc<Engine>, asking: Asking) -> Vec<GroupRename> {
    let mut unfollowed = Vec::new();
    for browser in engine.browsers.all().iter().filter(|browser| !browser.info.paused) {
        let Ok(projects) = engine.store(|store| store.project_names()) else { break };
        if engine.state::<Following>().is_due(browser, &projects, asking) {
            unfollowed.extend(exchange(engine, browser).await.unwrap_or_default());
        }
    }
    unfollowed
}

impl Following {
    fn is_due(&self, browser: &Browser, projects: &[String], asking: Asking) -> bool {
        let told = lock(&self.told);
        let Some(told) = told.iter().find(|told| told.browser.is(browser)) else {
            return !projects.is_empty();
        };
        told.projects != projects
            || match asking {
                Asking::Outdated => false,
                Asking::Unfinished => !told.is_complete,
                Asking::All => !projects.is_empty(),
            }
    }

    fn note(&self, engine: &Engine, told: Told) {
        let (connected, mut all) = (engine.browsers.all(), lock(&self.told));
        all.retain(|it| {
            !it.browser.is(&told.browser) && connected.iter().any(|b| b.is(&it.browser))
        });
        all.push(told);
    }
}

/// Asks `browser` for its changes and stores them, until it has no more.
pub(crate) async fn exchange(
    engine: &Arc<Engine>,
    browser: &Browser,
) -> Result<Vec<GroupRename>, Fault> {
    let following = engine.state::<Following>();
    let _turn = following.turn.lock().await;
    // What is learnt is the person's doing, so no agent's permissions bind it.
    let cx = Context::unattended(engine, PERSON);
    let mut handled = 0;
    for _ in 0..MAX_ROUNDS {
        let projects = cx.store(|store| store.project_names())?;
        let note = |is_complete| {
            let (browser, projects) = (browser.clone(), projects.clone());
            following.note(engine, Told { browser, projects, is_complete });
        };
        note(false);
        let call = FollowProjects { projects: projects.clone(), handled };
        let ProjectChanges { changes, renames } = cx.ask(browser, call).await?;
        if !changes.is_empty() || !renames.is_empty() {
            // Without the settings, it is not known which sites are denied.
            cx.broken_settings.clone().map_or(Ok(()), Err)?;
            let _guard = MutationGuard::acquire(&cx).await?;
            learn(&cx, &changes)?;
            renames.iter().try_for_each(|it| rename(&cx, None, &it.project, &it.title))?;
        }
        if changes.is_empty() && cx.store(|store| store.project_names())? == projects {
            note(true);
            return Ok(renames);
        }
        handled = changes.last().map_or(handled, |change| change.number);
    }
    Err(ErrorCode::Busy.fault("The groups of projects keep changing."))
}

fn learn(cx: &Context, changes: &[ProjectChange]) -> Result<(), Fault> {
    let mut draft = Draft::load(cx)?;
    for ProjectChange { project, lesson, .. } in changes {
        let Some(position) = draft.find(project) else { continue };
        match lesson {
            Lesson::Joined(url) => draft.put_pages(position, [url.as_str()].into_iter()),
            Lesson::Left(url) => draft.exclude_pages(position, [url.as_str()].into_iter()),
            Lesson::Recolored(color) => draft.definition_mut(position).color = Some(*color),
        }
    }
    draft.commit(None)
}

/// A title that is empty, too long or taken leaves the project as it is.
pub(super) fn rename(
    cx: &Context,
    operation: Option<OperationId>,
    project: &str,
    title: &str,
) -> Result<(), Fault> {
    let mut draft = Draft::load(cx)?;
    let Some((position, name)) = draft.find(project).zip(valid_name(title).ok()) else {
        return Ok(());
    };
    match draft.rename(position, &name) {
        Err(fault) if fault.code == ErrorCode::InvalidArgument => Ok(()),
        renamed => renamed.and_then(|()| draft.commit(operation)),
    }
}
