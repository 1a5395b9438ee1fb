//! `project_save`

use std::fmt;

use agentic_tabs_engine::operation::{Intent, MutationGuard, Verdict};
use agentic_tabs_engine::{
    Advice, BrowserState, Command, Context, Effect, Preset, Which, input, invalid, text,
};
use agentic_tabs_planner::{Color, Tab, TabId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::groups::Restyling;
use super::{Draft, announce_projects, browser_for, catch_up, open_tabs, rules, valid_name};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectSave {
    /// A group of this name becomes the project
    name: String,
    /// Also renames its group and its stash
    rename: Option<String>,
    color: Option<Color>,
    /// Replaces its domains; each covers subdomains and may have a path
    domains: Option<Vec<String>>,
    /// Replaces its keywords: whole words of a title or URL
    keywords: Option<Vec<String>>,
    /// A space erases it
    note: Option<String>,
    /// Puts the pages of these tabs in it; update_tabs moves them to its group
    #[serde(default)]
    tab_ids: Vec<TabId>,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectSaved {
    name: String,
    created: bool,
    open_count: usize,
    domain_count: usize,
    keyword_count: usize,
    /// Absent if the project was so already.
    #[serde(skip_serializing_if = "Option::is_none")]
    operation_id: Option<u32>,
    #[serde(flatten)]
    verdict: Verdict,
}

impl Command for ProjectSave {
    const NAME: &'static str = "project_save";
    const SUMMARY: &'static str =
        "Create or change a project: a lasting group with rules that claim tabs. Undoable.";
    const EXAMPLE: &'static str =
        r#"{"name": "Ledger", "color": "blue", "domains": ["example.com/acme/ledger"]}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> = Some(|it| it.verdict.advice());
    type Output = ProjectSaved;

    fn validate(&self) -> Result<(), Fault> {
        self.rename.iter().chain([&self.name]).try_for_each(|name| valid_name(name).map(drop))?;
        self.domains.iter().flatten().try_for_each(|domain| input::domain(domain).map(drop))?;
        if self.keywords.iter().flatten().any(|keyword| text::plain(keyword).is_empty()) {
            return Err(invalid("An empty keyword would claim every tab. Leave it out."));
        }
        Ok(())
    }

    async fn run(self, cx: &Context) -> Result<ProjectSaved, Fault> {
        let name = valid_name(&self.name)?;
        let which = Which { name: self.browser.as_deref(), tabs: &self.tab_ids, window: None };
        let browser = match self.tab_ids.is_empty() {
            true => browser_for(cx, &name, which.name).await?,
            false => cx.browsers().one(which).await?,
        };
        catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let now = guard.fresh_state(&browser).await?;
        input::require_open(&cx.without_hidden_tabs(now.snapshot.clone()), &self.tab_ids)?;

        // A trial, so that nothing is written for a call that is refused or changes nothing.
        let mut trial = Draft::load(cx)?;
        let created = trial.find(&name).is_none();
        self.create(&mut trial, &now, &name);
        let position = self.change(&mut trial, &now, &name)?;
        let project = trial.definition(position);
        let title = self.rename.as_ref().map(|_| project.name.as_str());
        let restyling = Restyling { name: &name, title, color: self.color };
        let members: Vec<&Tab> = restyling.pending(&now).into_iter().map(|(tab, _)| tab).collect();
        let mut saved = ProjectSaved {
            name: project.name.clone(),
            created,
            open_count: (open_tabs(&now, &name))
                .filter(|(_, tab)| !cx.permissions.hides(&tab.url))
                .count(),
            domain_count: project.domains.len(),
            keyword_count: project.keywords.len(),
            operation_id: None,
            verdict: Verdict::new(Vec::new()),
        };
        if trial.edits().is_empty() && members.is_empty() {
            return Ok(saved);
        }

        let mut intent = Intent::new(Self::NAME, &now, members.iter().map(|tab| tab.id));
        intent.record.touched.clear();
        intent.details.restyled.extend(members.iter().filter_map(|tab| tab.group));
        intent.details.moves_nothing = members.is_empty();
        let verb = if created { "Created" } else { "Changed" };
        intent.summary = Some(format!("{verb} the project {}", text::quoted(&saved.name)));
        let work = guard.journaled(&browser, intent, async |operation| {
            // In two steps, so that the rename of a group that was no project is undone like any other.
            let mut draft = Draft::load(cx)?;
            self.create(&mut draft, &now, &name);
            draft.commit(Some(operation.id()))?;
            let mut draft = Draft::load(cx)?;
            self.change(&mut draft, &now, &name)?;
            draft.commit(Some(operation.id()))?;
            restyling.apply(operation, now).await
        });
        let finished = work.await?;
        // The next step of the same call may rename its group.
        drop(guard);
        announce_projects(&cx.engine).await;
        (saved.operation_id, saved.verdict) = (Some(finished.id.0), finished.verdict);
        Ok(saved)
    }
}

impl ProjectSave {
    /// Adds the project if it is new, made of the group called `name` if there is one.
    fn create(&self, draft: &mut Draft, now: &BrowserState, name: &str) {
        let style = open_tabs(now, name).find_map(|(window, tab)| window.style_of(tab));
        // With nothing to rename, the name is a slip.
        if draft.find(name).is_some() || (style.is_none() && self.rename.is_some()) {
            return;
        }
        let position = draft.find_or_add(&style.map_or(name.into(), |it| text::plain(&it.title)));
        draft.definition_mut(position).color = style.map(|style| style.color);
        draft.put_pages(position, open_tabs(now, name).map(|(_, tab)| tab.url.as_str()));
    }

    fn change(&self, draft: &mut Draft, now: &BrowserState, name: &str) -> Result<usize, Fault> {
        let position = draft.require(name)?;
        let named = now.snapshot.tabs().filter(|tab| self.tab_ids.contains(&tab.id));
        draft.put_pages(position, named.map(|tab| tab.url.as_str()));
        if let Some(name) = &self.rename {
            draft.rename(position, &valid_name(name)?)?;
        }
        let project = draft.definition_mut(position);
        project.color = self.color.or(project.color);
        if let Some(domains) = &self.domains {
            project.domains = rules(domains);
        }
        if let Some(keywords) = &self.keywords {
            project.keywords = rules(keywords);
        }
        if let Some(note) = &self.note {
            text::printable(note).trim().clone_into(&mut project.note);
        }
        draft.check_limits().map(|()| position)
    }
}

impl fmt::Display for ProjectSaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, verdict, .. } = self;
        let verb = if self.created { "Created" } else { "Saved" };
        match self.operation_id {
            Some(id) => {
                write!(f, "{verb} the project {name:?} (operation {id}), {}", verdict.word())?
            }
            None => write!(f, "The project {name:?} was so already")?,
        }
        write!(
            f,
            ": {}, {}, {}.\n{verdict}",
            text::count(self.open_count, "open tab"),
            text::count(self.domain_count, "domain"),
            text::count(self.keyword_count, "keyword"),
        )
    }
}
