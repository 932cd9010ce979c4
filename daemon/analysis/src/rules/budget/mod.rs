//! Rules on how many tokens the whole project sends.

pub mod always_on_tokens;
pub mod balance;
pub mod largest;
pub mod listing_over_budget;
pub mod progressive_disclosure;
pub mod token_allocation;
pub mod token_budget;
