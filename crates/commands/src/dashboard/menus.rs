//! Keeps each browser's context menu in step with the projects and the stashes.

use std::sync::Arc;

use agentic_tabs_engine::{Browser, Engine};
use agentic_tabs_protocol::calls::tabs::NoteMenus;
use agentic_tabs_store::Store;

/// A longer menu would be of no use.
const MAX_ITEMS: u32 = 30;

/// Tells a browser as it connects and whenever they change, until the hub is stopping.
pub(crate) async fn follow_menus(engine: Arc<Engine>) {
    let mut told: Vec<(Browser, NoteMenus)> = Vec::new();
    let read = |store: &Store| {
        let newest = store.projects()?.into_iter().rev().take(MAX_ITEMS as usize);
        let projects: Vec<_> = newest.map(|(_, project)| (project.name, project.color)).collect();
        let mut stashes = store.stash_names(MAX_ITEMS)?;
        stashes.retain(|stash| !projects.iter().any(|(name, _)| name.eq_ignore_ascii_case(stash)));
        Ok(NoteMenus { projects, stashes })
    };
    while engine.next_second().await {
        let browsers = engine.browsers.all();
        let Some(Ok(menus)) = (!browsers.is_empty()).then(|| engine.store(read)) else { continue };
        for browser in &browsers {
            if !told.iter().any(|(known, last)| known.is(browser) && *last == menus) {
                tokio::spawn(browser.clone().note_menus(menus.clone()));
            }
        }
        told = browsers.into_iter().map(|browser| (browser, menus.clone())).collect();
    }
}
