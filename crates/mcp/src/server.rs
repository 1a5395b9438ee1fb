//! The one `rmcp` handler, shared by both transports.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::{Watch, lock};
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
use tokio_util::task::AbortOnDropHandle;

use crate::tool_list::{Audience, ToolList};
use crate::{Profile, events, profile, prompts};

/// The first revision of MCP without sessions.
const STATELESS_FROM: &str = "2026-07-28";

/// Tells which client of the hub a request comes from. Each transport knows in its own way.
pub trait Caller: Send + Sync + 'static {
    /// The link for `request`.
    fn link(&self, request: &RequestContext<RoleServer>) -> Arc<Link>;

    /// Whether `request` came with a key, which names its client.
    fn has_key(&self, _request: &RequestContext<RoleServer>) -> bool {
        false
    }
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
    tools: Arc<ToolList>,
    caller: C,
    running: Mutex<HashMap<RequestId, CancellationToken>>,
    subscription: Mutex<Option<events::Subscription>>,
    /// Tells a session's client when the tools that it last listed have changed.
    list_watcher: Mutex<Option<AbortOnDropHandle<()>>>,
    client_gone: CancellationToken,
}

impl<C: Caller> Server<C> {
    /// A server whose tool list follows the policy in `home`.
    pub fn new(profile: Profile, home: &Home, caller: C) -> Self {
        Self {
            tools: Arc::new(ToolList::new(profile, home)),
            caller,
            running: Mutex::default(),
            subscription: Mutex::default(),
            list_watcher: Mutex::default(),
            client_gone: CancellationToken::new(),
        }
    }

    /// For the transport to set when the client has left, which abandons all its calls.
    pub fn client_gone(&self) -> CancellationToken {
        self.client_gone.clone()
    }

    fn audience(&self, request: &RequestContext<RoleServer>) -> Audience {
        match is_stateless(request) && !self.caller.has_key(request) {
            true => Audience::Anyone,
            false => Audience::Client(self.caller.link(request).name()),
        }
    }

    /// Serves the tools' part of a subscription of the 2026 revision, until the client has gone.
    async fn listen_to_tools(&self, context: &SubscriptionContext) {
        if context.accepted().tools_list_changed != Some(true) {
            return std::future::pending().await;
        }
        let audience = self.audience(context.request_context());
        let mut known = self.tools.commands(&audience);
        loop {
            known = self.tools.changed(&audience, known).await;
            if context.sink().notify_tool_list_changed().await.is_err() {
                return;
            }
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
                .enable_tool_list_changed()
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
        let audience = self.audience(&context);
        let mut known = self.tools.commands(&audience);
        let listing = known.iter().copied().map(profile::tool).collect();
        if !is_stateless(&context) {
            let tools = Arc::clone(&self.tools);
            *lock(&self.list_watcher) = Some(AbortOnDropHandle::new(tokio::spawn(async move {
                while !context.peer.is_transport_closed() {
                    known = tools.changed(&audience, known).await;
                    drop(context.peer.notify_tool_list_changed().await);
                }
            })));
        }
        Ok(ListToolsResult::with_all_items(listing))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.strip_prefix("browser_").unwrap_or_default();
        let mut commands = self.tools.profile.commands();
        let command =
            commands.find(|command| command.name == name || command.aliases.contains(&name));
        let unknown = || {
            ErrorData::invalid_params(
                "There is no such tool in this profile. See tools/list.",
                None,
            )
        };
        let command = command.ok_or_else(unknown)?;

        let link = self.caller.link(&context);
        let watch = Watch { abandon: self.client_gone.child_token(), ..Watch::default() };
        lock(&self.running).insert(context.id.clone(), watch.cancel.clone());
        let (progress, abandon) = (watch.progress.subscribe(), watch.abandon.clone());
        // `rmcp` sets this for any cancellation, and for a disconnect where the revision says so.
        let relay = async {
            context.ct.cancelled().await;
            abandon.cancel();
            std::future::pending().await
        };
        let result = tokio::select! {
            result = link.run(command.name, &request.arguments, watch) => result,
            never = forward(progress, &context) => match never {},
            result = relay => result,
        };
        lock(&self.running).remove(&context.id);
        Ok(reply(result, profile::is_structured(command)).into())
    }

    /// Any cancellation stops input and later steps. Only a deliberate one stops a tab operation: a
    /// client that has merely timed out would leave the tabs half arranged.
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
        let link = self.caller.link(context.request_context());
        tokio::select! {
            () = self.listen_to_tools(&context) => {}
            () = events::listen(&link, &context) => {}
            () = context.request_context().ct.cancelled() => {}
            () = self.client_gone.cancelled() => {}
        }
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

fn is_stateless(request: &RequestContext<RoleServer>) -> bool {
    request.protocol_version().is_some_and(|version| version.as_str() >= STATELESS_FROM)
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

fn image(base64: String) -> ContentBlock {
    const PNG_SIGNATURE: &str = "iVBORw0KGg";
    let mime = if base64.starts_with(PNG_SIGNATURE) { "image/png" } else { "image/jpeg" };
    ContentBlock::image(base64, mime)
}

/// An error has no structured content, which clients would check against the output schema.
fn reply(result: Result<Outcome, Fault>, is_structured: bool) -> CallToolResult {
    match result {
        Ok(Outcome { data, text, images }) => {
            let mut reply = CallToolResult::success(vec![ContentBlock::text(text)]);
            reply.content.extend(images.into_iter().map(image));
            if is_structured {
                reply.structured_content = serde_json::from_str(data.get()).ok();
            }
            reply
        }
        Err(fault) => CallToolResult::error(vec![ContentBlock::text(fault.to_string())]),
    }
}
