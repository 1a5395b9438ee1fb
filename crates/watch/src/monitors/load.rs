//! Whether the polls that monitors ask for can all be made.

use agentic_tabs_store::Monitor;

/// The most tabs that polling has open at once.
pub(crate) const MAX_POLLS: usize = 3;
/// A poll opens a tab, loads a page and waits a second for it to be still.
const POLL_SECONDS: f64 = 2.0;

/// A warning, if the monitors cannot keep their intervals even on pages that load fast.
pub(super) fn overload<'a>(monitors: impl IntoIterator<Item = &'a Monitor>) -> Option<String> {
    let polled = monitors.into_iter().filter(|monitor| monitor.active && !monitor.realtime);
    let asked: f64 = polled.map(|monitor| 60.0 / monitor.interval.max(1) as f64).sum();
    let possible = MAX_POLLS as f64 * 60.0 / POLL_SECONDS;
    (asked > possible).then(|| {
        format!(
            "The monitors ask for {asked:.0} polls a minute and at most {possible:.0} can be made, \
             so they run late. Raise intervalMin, or use realtime."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_polls_beyond_what_can_be_made_earn_a_warning() {
        let many = |count, realtime| {
            overload(&vec![
                Monitor { active: true, interval: 6, realtime, ..Monitor::default() };
                count
            ])
        };
        assert!(many(50, false).unwrap().contains("500 polls a minute"));
        assert_eq!((many(5, false), many(50, true)), (None, None));
    }
}
