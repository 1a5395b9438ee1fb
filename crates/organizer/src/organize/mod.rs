//! The main job: plan an order for the tabs, amend the plan, and apply it.

mod advice;
mod amend;
mod apply;
mod arguments;
mod categories;
mod caveats;
mod copies;
mod difference;
mod plan;
mod plans;
mod preview;
mod remember;
mod report;

pub use advice::advise;
pub(crate) use apply::ApplyOrganization;
pub(crate) use arguments::PlanOrganization;
pub use plans::{Pending, Plans};
