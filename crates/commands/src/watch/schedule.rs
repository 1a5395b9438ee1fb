//! The loop that starts whatever is due. Each job is a task, so one slow page holds up no other.

use std::collections::HashMap;
use std::convert::Infallible;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use agentic_tabs_store::Monitor;
use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};

use super::{adapters, monitors, scripts};
use crate::Services;
use crate::clock::now;
use crate::settings::Settings;

const TICK: Duration = Duration::from_secs(1);
/// The most tabs that polling has open at once.
const MAX_POLLS: usize = 3;

/// What each job remembers between runs. A job that is running holds its own lock.
struct Jobs<K, M>(HashMap<K, Arc<Mutex<M>>>);

impl<K: Hash + Eq, M: Default> Jobs<K, M> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    /// The job's memory, unless it is running.
    fn idle(&mut self, key: K) -> Option<OwnedMutexGuard<M>> {
        Arc::clone(self.0.entry(key).or_default()).try_lock_owned().ok()
    }
}

struct Schedule {
    services: Arc<Services>,
    tasks: JoinSet<()>,
    polls: Arc<Semaphore>,
    monitors: Jobs<i64, monitors::Memory>,
    /// By adapter and browser.
    adapters: Jobs<(String, String), adapters::Sweeper>,
    enabled: Option<Vec<String>>,
}

/// Whether anything needs the hub to stay.
pub(crate) fn has_work(services: &Services) -> bool {
    services.store.monitors().is_ok_and(|all| all.iter().any(|monitor| monitor.active))
        || services.store.scripts().is_ok_and(|all| all.iter().any(|script| script.active))
        || Settings::load(&services.config).is_ok_and(|s| !adapters::enabled(&s).is_empty())
}

impl Services {
    /// Runs the monitors, scripts and adapters until the hub is `stopping`.
    pub async fn keep_watch(self: &Arc<Self>, stopping: impl Future<Output = ()>) -> Infallible {
        tokio::select! {
            () = stopping => self.watch.closing.send_replace(true),
            never = run(Arc::clone(self)) => match never {},
        };
        std::future::pending().await
    }
}

async fn run(services: Arc<Services>) -> Infallible {
    let mut schedule = Schedule {
        services,
        tasks: JoinSet::new(),
        polls: Arc::new(Semaphore::new(MAX_POLLS)),
        monitors: Jobs::new(),
        adapters: Jobs::new(),
        enabled: None,
    };
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        while schedule.tasks.try_join_next().is_some() {}
        schedule.start_monitors();
        schedule.start_adapters();
        schedule.tend_scripts();
    }
}

impl Schedule {
    fn start_monitors(&mut self) {
        let monitors = self.services.store.monitors().unwrap_or_default();
        self.monitors.0.retain(|id, _| monitors.iter().any(|monitor| monitor.id == *id));
        for Monitor { id, realtime, .. } in monitors.into_iter().filter(is_due) {
            let Some(mut memory) = self.monitors.idle(id) else { continue };
            let (services, polls) = (Arc::clone(&self.services), Arc::clone(&self.polls));
            self.tasks.spawn(async move {
                let _permit = if realtime { None } else { polls.acquire().await.ok() };
                // While it queued, it may have been switched off or removed.
                let monitors = services.store.monitors().unwrap_or_default();
                if let Some(monitor) = monitors.into_iter().find(|m| m.id == id && is_due(m)) {
                    monitors::check(&services, monitor, &mut memory).await;
                }
            });
        }
    }

    fn start_adapters(&mut self) {
        let Ok(settings) = Settings::load(&self.services.config) else { return };
        let enabled = adapters::enabled(&settings);
        if self.enabled.as_ref() != Some(&enabled) {
            drop(self.services.store.keep_signals(&enabled));
            self.adapters.0.retain(|(name, _), _| enabled.contains(name));
        }
        for browser in self.services.browsers.all() {
            for name in &enabled {
                let job = (name.clone(), browser.info.id.clone());
                let Some(mut sweeper) = self.adapters.idle(job) else { continue };
                let (services, browser, name) =
                    (Arc::clone(&self.services), browser.clone(), name.clone());
                self.tasks.spawn(async move { sweeper.sweep(&services, &browser, &name).await });
            }
        }
        self.enabled = Some(enabled);
    }

    fn tend_scripts(&mut self) {
        if self.services.watch.scripts.try_lock().is_ok() {
            let services = Arc::clone(&self.services);
            self.tasks.spawn(async move { scripts::tend(&services).await });
        }
    }
}

/// However many runs were missed, a monitor is due once. After the clock was set back, its next
/// run lies further off than any wait, and it is due too.
fn is_due(monitor: &Monitor) -> bool {
    let wait = monitor.runs.next - now();
    let is_live = monitor.realtime && monitor.runs.failures == 0;
    monitor.active && (is_live || wait <= 0 || wait > monitors::longest_wait(monitor))
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use agentic_tabs_store::{Runs, Store};

    use super::*;

    #[test]
    fn the_hub_stays_while_a_monitor_is_on() {
        let services = Services::new(Store::at(":memory:"), PathBuf::from("absent.toml"));
        assert!(services.is_idle());
        services.store.put_monitor(&Monitor { slug: "a".into(), ..Monitor::default() }).unwrap();
        assert!(!services.is_idle());
        services.store.switch_monitor("a", false, 0).unwrap();
        assert!(services.is_idle());
    }

    #[test]
    fn a_monitor_is_due_after_a_long_sleep_or_a_clock_set_back() {
        let due_in = |seconds| {
            let runs = Runs { next: now() + seconds, ..Runs::default() };
            is_due(&Monitor { active: true, interval: 60, runs, ..Monitor::default() })
        };
        assert_eq!([-86_400, 30, 86_400].map(due_in), [true, false, true]);
    }
}
