//! The skill audit and the agent audit: the findings of their rules, laid out as scorecards.

mod agents;
mod referrers;
mod scorecard;
mod skills;
mod suggestions;
mod tool_change;
