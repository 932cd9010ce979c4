//! From the fixes that findings carry to a plan, in which each is measured by loading the edited text.

mod accepted;
mod candidates;
mod grants;
mod measure;
mod offers;
mod planner;
mod safe;
mod stage;
mod target;
mod trial;
mod working;
