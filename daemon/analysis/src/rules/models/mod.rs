//! Rules on the model and the effort that a skill or an agent asks for.

pub mod agent_model;
pub mod agent_model_cost;
pub mod effort_mismatch;
pub mod inference;
pub mod model_not_chosen;
pub mod model_too_costly;
pub mod model_too_weak;
pub mod no_effort;
pub mod no_model;
pub mod unknown_model;
