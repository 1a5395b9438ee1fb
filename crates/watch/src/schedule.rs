//! The loop that starts whatever is due. Each job is a task, so one slow page holds up no other.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use agentic_tabs_engine::Engine;
use agentic_tabs_engine::clock::now;
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::Monitor;
use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};
use tokio::time::{MissedTickBehavior, interval};

use crate::{adapters, jobs, monitors, scripts};

const TICK: Duration = Duration::from_secs(1);

/// What each job remembers between runs. A job that is running holds its own lock.
struct JobStates<K, M>(HashMap<K, Arc<Mutex<M>>>);

impl<K: Hash + Eq, M: Default> JobStates<K, M> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    /// The job's state, unless it is running.
    fn idle(&mut self, key: K) -> Option<OwnedMutexGuard<M>> {
        Arc::clone(self.0.entry(key).or_default()).try_lock_owned().ok()
    }
}

struct Schedule {
    engine: Arc<Engine>,
    polls: Arc<Semaphore>,
    monitors: JobStates<i64, monitors::LastSeen>,
    /// By adapter and browser.
    adapters: JobStates<(String, String), adapters::Sweeper>,
    enabled: Option<Vec<String>>,
}

/// Whether anything needs the hub to stay.
pub fn has_work(engine: &Engine) -> bool {
    let any_active = engine.store(|store| {
        Ok(store.monitors()?.iter().any(|monitor| monitor.active)
            || store.scripts()?.iter().any(|script| script.active))
    });
    any_active.unwrap_or(false)
        || engine.settings().is_ok_and(|settings| !adapters::enabled(&settings).is_empty())
}

/// Runs the monitors, scripts and adapters until the hub is stopping.
pub async fn run_schedule(engine: Arc<Engine>) {
    let schedule = Arc::new(Mutex::new(Schedule {
        engine: Arc::clone(&engine),
        polls: Arc::new(Semaphore::new(monitors::MAX_POLLS)),
        monitors: JobStates::new(),
        adapters: JobStates::new(),
        enabled: None,
    }));
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while engine.stopping.run_until_cancelled(ticks.tick()).await.is_some() {
        // Starting jobs is a job too, so that the loop outlasts any failure.
        if let Ok(mut schedule) = Arc::clone(&schedule).try_lock_owned() {
            jobs::spawn(&engine, "schedule".into(), async move { schedule.start_due() });
        }
    }
}

impl Schedule {
    fn start_due(&mut self) -> Result<(), Fault> {
        self.start_scripts();
        let monitors = self.start_monitors();
        self.start_adapters().and(monitors)
    }

    fn start_monitors(&mut self) -> Result<(), Fault> {
        let monitors = self.engine.store(|store| store.monitors())?;
        self.monitors.0.retain(|id, _| monitors.iter().any(|monitor| monitor.id == *id));
        for Monitor { id, slug, realtime, .. } in monitors.into_iter().filter(is_due) {
            let Some(mut seen) = self.monitors.idle(id) else { continue };
            let (engine, polls) = (Arc::clone(&self.engine), Arc::clone(&self.polls));
            jobs::spawn(&self.engine, format!("monitor {slug}"), async move {
                let _permit = if realtime { None } else { polls.acquire().await.ok() };
                // While it queued, it may have been switched off or removed.
                let monitors = engine.store(|store| store.monitors())?;
                match monitors.into_iter().find(|monitor| monitor.id == id && is_due(monitor)) {
                    Some(monitor) => monitors::check(&engine, monitor, &mut seen).await,
                    None => Ok(()),
                }
            });
        }
        Ok(())
    }

    fn start_adapters(&mut self) -> Result<(), Fault> {
        // Broken settings stop everything, and `status` says so already.
        let Ok(settings) = self.engine.settings() else { return Ok(()) };
        let enabled = adapters::enabled(&settings);
        if self.enabled.as_ref() != Some(&enabled) {
            self.engine.store(|store| store.keep_signals(&enabled))?;
            self.adapters.0.retain(|(name, _), _| enabled.contains(name));
        }
        for browser in self.engine.browsers.all() {
            for name in &enabled {
                let job = (name.clone(), browser.info.id.clone());
                let Some(mut sweeper) = self.adapters.idle(job) else { continue };
                let (engine, browser, name) =
                    (Arc::clone(&self.engine), browser.clone(), name.clone());
                jobs::spawn(&self.engine, format!("adapter {name}"), async move {
                    sweeper.sweep(&engine, &browser, &name).await
                });
            }
        }
        self.enabled = Some(enabled);
        Ok(())
    }

    fn start_scripts(&self) {
        if !scripts::is_reconciling(&self.engine) {
            let engine = Arc::clone(&self.engine);
            jobs::spawn(&self.engine, "scripts".into(), async move {
                scripts::reconcile(&engine).await
            });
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
    use agentic_tabs_engine::Catalog;
    use agentic_tabs_store::{Runs, Store};

    use super::*;

    #[test]
    fn the_hub_stays_while_a_monitor_is_on() {
        let engine = Engine::new(&Catalog(&[]), Store::at(":memory:"), "absent.toml".into());
        assert!(!has_work(&engine));
        engine
            .store(|store| store.put_monitor(&Monitor { slug: "a".into(), ..Monitor::default() }))
            .unwrap();
        assert!(has_work(&engine));
        monitors::switch_monitor(&engine, "a", false).unwrap();
        assert!(!has_work(&engine));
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
