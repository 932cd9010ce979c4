//! From the fixes that findings carry to a plan, in which each is measured by loading the edited text.

mod candidates;
mod measure;
mod planner;
