//! `project_park`

use std::collections::BTreeSet;
use std::fmt;

use agentic_tabs_engine::operation::{Guards, MutationGuard, Operation};
use agentic_tabs_engine::{
    Advice, BrowserState, Capability, Command, Context, Effect, Preset, Which, matching, text,
};
use agentic_tabs_planner::{Project, Tab};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::{catch_up, is_same_name, load, open_tabs, remember, valid_name};
use crate::stash::{Filed, Filing, FilingOptions};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectPark {
    /// A project, or a group's title
    name: String,
    #[serde(default)]
    allow_unsaved: bool,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parked {
    /// All the tabs that the project has parked now.
    parked_count: usize,
    #[serde(flatten)]
    filed: Filed,
}

impl Command for ProjectPark {
    const NAME: &'static str = "project_park";
    const SUMMARY: &'static str = "File a project's tabs and close them, until project_resume. A plain group becomes a project. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Work"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound, ErrorCode::LimitExceeded];
    const JOURNALED: bool = true;
    const IDEMPOTENT: bool = true;
    const USES: &'static [Capability] = &[Capability::Close];
    const ADVICE: Option<Advice<Self::Output>> = Some(|it| it.filed.advice());
    type Output = Parked;

    async fn run(self, cx: &Context) -> Result<Parked, Fault> {
        let name = valid_name(&self.name)?;
        let which = Which { name: self.browser.as_deref(), ..Which::default() };
        let browser = cx.browsers().one(which).await?;
        catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let now = guard.fresh_state(&browser).await?;
        let members: Vec<_> =
            open_tabs(&now, &name).filter(|(_, tab)| !cx.permissions.hides(&tab.url)).collect();
        let style = members.first().and_then(|(window, tab)| window.style_of(tab));
        let tabs: Vec<&Tab> = members.iter().map(|(_, tab)| *tab).collect();

        let projects = load(cx)?;
        let known = projects.iter().find(|project| is_same_name(&project.name, &name));
        let mut project = match (known, style) {
            (Some(known), _) => Project::new(&known.name),
            (None, Some(style)) => {
                let mut new = Project::new(valid_name(&style.title)?);
                new.pages = tabs.iter().map(|tab| tab.url.clone()).collect();
                new
            }
            (None, None) => return Err(nothing_to_park(cx, &name, &projects, &now)),
        };
        project.color = style.map(|style| style.color);

        let guards = Guards { allow_unsaved: self.allow_unsaved, ..Guards::default() };
        let filing = Filing {
            cx,
            guard: &guard,
            browser: &browser,
            now: &now,
            command: Self::NAME,
            verb: "Parked",
            name: &project.name,
            options: FilingOptions { guards, ..FilingOptions::default() },
        };
        let keep = |operation: &mut Operation| {
            remember(cx, operation.id(), std::slice::from_ref(&project))
        };
        let filed = filing.run(tabs, keep).await?;
        Ok(Parked { parked_count: filed.total, filed })
    }
}

fn nothing_to_park(cx: &Context, name: &str, projects: &[Project], now: &BrowserState) -> Fault {
    let visible = cx.without_hidden_tabs(now.snapshot.clone());
    let groups = visible.windows.iter().flat_map(|window| &window.groups);
    let titles: Vec<String> = groups.map(|group| text::shorten(&group.style.title, 100)).collect();
    if titles.iter().any(|title| is_same_name(title, name)) {
        return ErrorCode::NotFound.fault(format!(
            "The group {name:?} is shared with other people, so it cannot be parked. Nothing changed."
        ));
    }
    let names = projects.iter().map(|project| &project.name).chain(&titles);
    let names: BTreeSet<&str> = names.map(String::as_str).filter(|it| !it.is_empty()).collect();
    let advice = matching::suggestion(name, names.into_iter());
    ErrorCode::NotFound.fault(format!("There is no project or group {name:?}. {advice}"))
}

impl fmt::Display for Parked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Filed { name, saved_count, .. } = &self.filed;
        let (tabs, total) = (text::count(*saved_count, "tab"), self.parked_count);
        self.filed.write(f, &format!("Parked {tabs} of {name:?}, which has {total} parked."))
    }
}
