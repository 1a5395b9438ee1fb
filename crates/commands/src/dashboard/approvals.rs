//! Plans and requests, and the person's answers to them.

use std::sync::Arc;

use agentic_tabs_engine::{ApprovalRequest, Context, PERSON, Purpose, clock};
use agentic_tabs_organizer::{APPLY, Pending, Plans};
use agentic_tabs_protocol::calls::dashboard::{Decide, PendingApprovals, PlanCard, RequestCard};
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault};
use futures_util::future::join_all;
use serde_json::json;

use super::headline::{headline, who};
use super::notice;
use super::tabs::{MAX_TABS, list, tab_chip};

pub(super) fn show(cx: &Context) -> PendingApprovals {
    let plans = cx.engine.state::<Plans>();
    let mut open = plans.open();
    let (requests, plans) = cx.engine.approvals.view(|requests| {
        let mut cards = Vec::new();
        for request in requests.iter().rev() {
            // An agent may wait for a plan that it has amended since, or that has expired.
            match planned(plans, request) {
                Some(plan) if open.iter().any(|it| it.id == plan.id) => {}
                Some(plan) => open.push(plan),
                None => cards.push(request_card(cx, request)),
            }
        }
        (cards, open.iter().map(|pending| plan_card(cx, pending, requests)).collect())
    });
    let own = cx.settings.clients.iter().filter(|(_, policy)| policy.require_approval);
    PendingApprovals {
        requests,
        plans,
        approval: cx.settings.policy.require_approval,
        approval_for: own.map(|(name, _)| name.clone()).collect(),
        broken_settings: cx.broken_settings.as_ref().map(ToString::to_string),
    }
}

fn planned(plans: &Plans, request: &ApprovalRequest) -> Option<Arc<Pending>> {
    let Purpose::Apply(id) = &request.scope.purpose else { return None };
    plans.get(id).ok()
}

fn request_card(
    cx: &Context,
    ApprovalRequest { id, asker, scope, .. }: &ApprovalRequest,
) -> RequestCard {
    let undone = match scope.purpose {
        Purpose::Undo(operation) => cx.store(|store| store.entry(operation)).unwrap_or_default(),
        _ => None,
    };
    RequestCard {
        id: id.clone(),
        client: who(&asker.client),
        browser: scope.browsers.join(" and "),
        command: asker.command.to_owned(),
        undoes: undone.and_then(|entry| Some(headline(cx, &entry).ok()?.text)),
        closing: list(scope.closing.iter().map(tab_chip), MAX_TABS),
        expires_at: clock::timestamp(asker.expires_at),
        agent_leaves_at: asker.leaves_at.map(clock::timestamp),
    }
}

fn plan_card(cx: &Context, pending: &Pending, requests: &[ApprovalRequest]) -> PlanCard {
    let plan = &pending.plan;
    let browser = cx.browsers().all().into_iter().find(|b| b.info.id == pending.browser);
    let asker = requests.iter().rfind(|it| it.is_named(&pending.id)).map(|it| &it.asker);
    let runs = plan.layout().windows.into_iter().flat_map(|window| window.runs);
    let expires_at = asker.map_or(i64::MAX, |asker| asker.expires_at).min(pending.expires_at);
    PlanCard {
        id: pending.id.clone(),
        first_id: pending.first_id.clone(),
        client: who(pending.author()),
        own: pending.author() == PERSON,
        browser: browser.map_or_else(|| "a closed browser".into(), |b| b.name.clone()),
        browser_id: pending.browser.clone(),
        expires_at: clock::timestamp(expires_at),
        agent_leaves_at: asker.and_then(|asker| asker.leaves_at).map(clock::timestamp),
        awaited: asker.is_some(),
        tab_count: plan.basis.tabs().count(),
        window_count: plan.basis.windows.len(),
        group_count: runs.filter(|run| run.group.is_some()).count(),
        move_count: pending.move_count,
        duplicate_count: plan.duplicates.len(),
        closing_count: plan.closing.len(),
    }
}

pub(super) async fn decide(cx: &Context, Decide { id, approve }: Decide) -> Result<String, Fault> {
    // An edit elsewhere gives the plan another id, and the person has not seen that version here.
    let plan = cx.engine.state::<Plans>().get(&id).ok().filter(|plan| plan.id == id);
    if approve {
        require_able(cx, &id, plan.as_deref()).inspect_err(|it| cx.audit("approve", Some(it)))?;
    }
    let requests = cx.engine.approvals.take(&id);
    if requests.is_empty() && plan.is_none() {
        return Err(ErrorCode::NotFound.fault("That is no longer waiting. Nothing changed."));
    }
    cx.audit(if approve { "approve" } else { "decline" }, None);
    if !approve {
        plan.iter().for_each(|plan| cx.engine.state::<Plans>().discard(&plan.id));
        return Ok(if requests.is_empty() { "" } else { "Declined. Nothing changed." }.into());
    }
    let result = match (approve_all(cx, requests).await, plan) {
        (Some(result), _) => result,
        (None, plan) => apply(cx, &id, plan.as_ref().map_or("", |plan| plan.author())).await,
    };
    notice::describe(cx, result).await
}

/// Refuses an approval that could only fail, so that the request goes on waiting.
fn require_able(cx: &Context, id: &str, plan: Option<&Pending>) -> Result<(), Fault> {
    if cx.broken_settings.is_some() {
        let text = "Nothing runs until the settings are mended. This keeps waiting.";
        return Err(ErrorCode::Denied.fault(text));
    }
    let asked: Vec<String> = cx.engine.approvals.view(|requests| {
        let named = requests.iter().filter(|request| request.is_named(id));
        named.flat_map(|request| request.scope.browsers.clone()).collect()
    });
    let paused =
        cx.browsers().all().into_iter().filter(|browser| browser.info.paused).find(|it| {
            plan.is_some_and(|plan| plan.browser == it.info.id) || asked.contains(&it.name)
        });
    paused.map_or(Ok(()), |browser| {
        let text = format!("{} is paused, so this keeps waiting. Resume first.", browser.name);
        Err(ErrorCode::Paused.fault(text))
    })
}

/// The commands run as their agents', and the person's Stop reaches them all the same.
async fn approve_all(
    cx: &Context,
    requests: Vec<ApprovalRequest>,
) -> Option<Result<Outcome, Fault>> {
    let cancels: Vec<_> = requests.iter().map(|request| request.asker.cancel.clone()).collect();
    let mut results = std::pin::pin!(join_all(requests.into_iter().map(ApprovalRequest::approve)));
    if let Some(mut results) = cx.reporter.cancellation().run_until_cancelled(&mut results).await {
        return results.pop();
    }
    cancels.iter().for_each(|cancel| cancel.cancel());
    results.await.pop()
}

/// Applies a plan that no agent waits for, within the site rules that it was made under.
async fn apply(cx: &Context, plan: &str, author: &str) -> Result<Outcome, Fault> {
    let mut cx = cx.refreshed();
    cx.permissions = cx.settings.permissions(author);
    cx.run(APPLY, json!({"planId": plan})).await
}
