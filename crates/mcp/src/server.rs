//! The one `rmcp` handler, shared by both transports.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::{Watch, lock};
use agentic_tabs_commands::catalog::Effect;
use agentic_tabs_commands::settings::Settings;
use agentic_tabs_hub::{Home, Link};
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{Fault, Progress, VERSION};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam,
    ContentBlock, GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ReadResourceRequestParams, ReadResourceResponse, RequestId, ServerCapabilities, ServerConfig,
    SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use crate::{Profile, events, profile, prompts};

/// Tells which client of the hub a request comes from. Each transport knows in its own way.
pub trait Caller: Send + Sync + 'static {
    /// The link for `request`.
    fn link(&self, request: &RequestContext<RoleServer>) -> Arc<Link>;
}

/// A connection with one client, which goes by the name that it gives.
impl Caller for Arc<Link> {
    fn link(&self, request: &RequestContext<RoleServer>) -> Arc<Link> {
        request.client_info().iter().for_each(|client| self.rename(&client.name));
        Arc::clone(self)
    }
}

/// Serves the tools of one profile.
pub struct Server<C> {
    profile: Profile,
    config: PathBuf,
    caller: C,
    running: Mutex<HashMap<RequestId, CancellationToken>>,
    subscription: Mutex<Option<events::Subscription>>,
}

impl<C: Caller> Server<C> {
    /// A server whose tool list follows the policy in `home`.
    pub fn new(profile: Profile, home: &Home, caller: C) -> Self {
        Self {
            profile,
            config: home.config(),
            caller,
            running: Mutex::default(),
            subscription: Mutex::default(),
        }
    }
}

impl<C: Caller> ServerHandler for Server<C> {
    #[expect(deprecated, reason = "revisions before 2026 have logging")]
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_logging()
                .enable_tools()
                .enable_prompts()
                .enable_resources()
                .enable_resources_subscribe()
                .build(),
        )
        .with_server_info(Implementation::new("agentic-tabs", VERSION))
        .with_instructions(prompts::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // With broken settings every tool stays listed, so that a call can say what is wrong.
        let permissions = Settings::load(&self.config)
            .ok()
            .map(|s| s.permissions(&self.caller.link(&context).name()));
        let allowed = self
            .profile
            .commands()
            .filter(|command| permissions.as_ref().is_none_or(|p| p.check(command).is_ok()));
        Ok(ListToolsResult::with_all_items(allowed.map(profile::tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let command = self
            .profile
            .commands()
            .find(|command| request.name.strip_prefix("browser_") == Some(command.name));
        let unknown = || {
            ErrorData::invalid_params(
                "There is no such tool in this profile. See tools/list.",
                None,
            )
        };
        let command = command.ok_or_else(unknown)?;

        let (link, watch) = (self.caller.link(&context), Watch::default());
        lock(&self.running).insert(context.id.clone(), watch.cancel.clone());
        let progress = watch.progress.subscribe();
        // A read ends with its request, or events that nobody hears of would count as seen.
        let is_read = command.effect == Effect::Read;
        let watch = if is_read { Watch { cancel: context.ct.clone(), ..watch } } else { watch };
        let result = tokio::select! {
            result = link.run(command.name, &request.arguments, watch) => result,
            never = forward(progress, &context) => match never {},
        };
        lock(&self.running).remove(&context.id);
        Ok(reply(result, profile::is_structured(command)).into())
    }

    /// Only a deliberate cancellation stops work. A client that has merely timed out, or gone,
    /// would leave the tabs half arranged.
    async fn on_cancelled(
        &self,
        cancelled: CancelledNotificationParam,
        _: NotificationContext<RoleServer>,
    ) {
        let reason = cancelled.reason.unwrap_or_default().to_lowercase();
        if !reason.contains("timeout") && !reason.contains("timed out") {
            cancelled
                .request_id
                .and_then(|id| lock(&self.running).remove(&id))
                .iter()
                .for_each(CancellationToken::cancel);
        }
    }

    /// Nothing is logged to clients, but some set a level anyway and take a refusal badly.
    #[expect(deprecated, reason = "revisions before 2026 have logging")]
    async fn set_level(
        &self,
        _: rmcp::model::SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(events::list())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        events::read(&self.caller.link(&context), &request.uri).await.map(Into::into)
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        let new = events::subscribe(self.caller.link(&context), context.peer, &request.uri).await?;
        *lock(&self.subscription) = Some(new);
        Ok(())
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        events::expect(&request.uri).map(|()| *lock(&self.subscription) = None)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(events::filter())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        events::listen(&self.caller.link(context.request_context()), &context).await;
        Ok(())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = prompts::get(&request.name, request.arguments.as_ref());
        prompt.map(Into::into).ok_or_else(|| {
            ErrorData::invalid_params("There is no such prompt. See prompts/list.", None)
        })
    }
}

async fn forward(
    mut progress: tokio::sync::watch::Receiver<Option<Progress>>,
    context: &RequestContext<RoleServer>,
) -> std::convert::Infallible {
    let token = context.meta.get_progress_token();
    while progress.changed().await.is_ok() {
        let latest = progress.borrow_and_update().clone();
        if let Some((token, Progress { done, total, message })) = token.clone().zip(latest) {
            let report = ProgressNotificationParam::new(token, done.into())
                .with_total(total.into())
                .with_message(message);
            drop(context.peer.notify_progress(report).await);
        }
    }
    std::future::pending().await
}

/// An error has no structured content, which clients would check against the output schema.
fn reply(result: Result<Outcome, Fault>, is_structured: bool) -> CallToolResult {
    match result {
        Ok(Outcome { data, text, images }) => {
            let mut reply = CallToolResult::success(vec![ContentBlock::text(text)]);
            reply
                .content
                .extend(images.into_iter().map(|jpeg| ContentBlock::image(jpeg, "image/jpeg")));
            if is_structured {
                reply.structured_content = serde_json::from_str(data.get()).ok();
            }
            reply
        }
        Err(fault) => CallToolResult::error(vec![ContentBlock::text(fault.to_string())]),
    }
}
