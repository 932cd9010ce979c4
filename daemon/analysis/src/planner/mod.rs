//! From the fixes that findings carry to a plan, in which each is measured by loading the edited text.

mod accepted;
mod batch;
mod candidates;
mod chosen;
mod grants;
mod measure;
mod offers;
mod planner;
mod safe;
mod sections;
mod stage;
mod target;
mod trial;
mod working;
