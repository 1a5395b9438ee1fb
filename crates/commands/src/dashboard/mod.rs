//! What the dashboard, the side panel and the popup show and do. These are not commands: they are in
//! no catalog, and they show the person everything, whatever the site rules hide from agents.

mod access;
mod agents;
mod approvals;
mod archive;
mod audit;
mod drawing;
mod headline;
mod menus;
mod notice;
mod overview;
mod sessions;
mod tabs;
mod watching;

use std::future::ready;

use agentic_tabs_bridge::Incoming;
use agentic_tabs_engine::Context;
use agentic_tabs_protocol::calls::Call;
use agentic_tabs_protocol::calls::dashboard::{
    Decide, ShowAccess, ShowApprovals, ShowAudit, ShowClosed, ShowEvents, ShowHistory, ShowPlan,
    ShowSession, ShowSessions, ShowStash, ShowStashes, ShowWatchers, SwitchWatcher,
};
use agentic_tabs_protocol::calls::panel::{
    IdentifyTab, ImportStash, PauseBrowsers, Perform, ShowAdvice, ShowOverview, ShowProjects,
    StopAgent,
};
pub(crate) use agents::{note_agent_met, refuse_if_stopped};
pub(crate) use menus::follow_menus;

/// The most operations, events or lines of the audit log.
const MAX_ROWS: u32 = 200;

pub(crate) async fn serve(cx: &Context, call: Incoming) {
    match call.method() {
        _ if !cx.is_person() => drop(call),
        ShowApprovals::METHOD => {
            call.serve(|ShowApprovals {}| ready(Ok(approvals::show(cx)))).await
        }
        ShowPlan::METHOD => call.serve(|ask| ready(drawing::draw(cx, &ask))).await,
        Decide::METHOD => call.serve(|decision| approvals::decide(cx, decision)).await,
        ShowHistory::METHOD => call.serve(|ShowHistory {}| ready(archive::history(cx))).await,
        ShowClosed::METHOD => call.serve(|ask| ready(archive::closed(cx, &ask))).await,
        ShowStashes::METHOD => call.serve(|ask| ready(archive::stashes(cx, &ask))).await,
        ShowStash::METHOD => call.serve(|ask| ready(archive::stash(cx, &ask))).await,
        ShowSessions::METHOD => call.serve(|ShowSessions {}| ready(sessions::show(cx))).await,
        ShowSession::METHOD => call.serve(|ask| ready(sessions::draw(cx, &ask))).await,
        ShowEvents::METHOD => call.serve(|ShowEvents {}| ready(watching::events(cx))).await,
        ShowWatchers::METHOD => call.serve(|ShowWatchers {}| ready(watching::watchers(cx))).await,
        SwitchWatcher::METHOD => call.serve(|switch| watching::switch(cx, switch)).await,
        ShowAccess::METHOD => call.serve(|ShowAccess {}| ready(access::show(cx))).await,
        ShowAudit::METHOD => call.serve(|ask| ready(audit::show(cx, &ask))).await,
        ShowOverview::METHOD => call.serve(|ask| ready(Ok(overview::show(cx, &ask)))).await,
        ShowAdvice::METHOD => call.serve(|ask| overview::advise(cx, ask)).await,
        ShowProjects::METHOD => call.serve(|ShowProjects {}| ready(overview::projects(cx))).await,
        IdentifyTab::METHOD => call.serve(|ask| overview::identify(cx, ask)).await,
        Perform::METHOD => call.serve(|ask| notice::perform(cx, ask)).await,
        ImportStash::METHOD => call.serve(|file| archive::import(cx, file)).await,
        StopAgent::METHOD => call.serve(|ask| ready(agents::stop(cx, ask))).await,
        PauseBrowsers::METHOD => call.serve(|ask| agents::pause(cx, ask)).await,
        _ => drop(call),
    }
}
