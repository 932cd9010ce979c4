//! The model and plan that an answer is counted for.

use ctxc_proto::request::Session;
use ctxc_proto::summary::{Plan, PlanSource};

const LARGE_WINDOW: usize = 1_000_000;
const SMALL_WINDOW: usize = 200_000;

/// What is known about model and plan apart from Claude Code's settings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preferences {
    pub plan_flag: Option<Plan>,
    pub model_flag: Option<String>,
    pub configured_plan: Option<Plan>,
    /// The last that the status line reported for this project.
    pub session: Session,
}

/// Models of one family share a tokenizer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Current,
    Older,
}

impl Family {
    fn of(model: &str) -> Self {
        let model = model.to_ascii_lowercase();
        let Some(start) = ["claude-", "opus", "sonnet", "haiku"].iter().filter_map(|name| model.find(name)).min()
        else {
            return Self::Current;
        };
        // Longer numbers are dates, and `1m` and `v1` are no numbers at all.
        let mut version = model[start..]
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|part| part.len() <= 2)
            .filter_map(|part| part.parse::<u8>().ok());
        match (version.next(), version.next().unwrap_or(0)) {
            (Some(1..=3), _) | (Some(4), 0..=6) => Self::Older,
            _ => Self::Current,
        }
    }
}

/// Model classes by price and depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    Haiku,
    Sonnet,
    Opus,
}

impl Tier {
    /// By alias or full id.
    pub fn of(model: &str) -> Option<Self> {
        let model = model.to_ascii_lowercase();
        let tiers = [("opus", Self::Opus), ("fable", Self::Opus), ("sonnet", Self::Sonnet), ("haiku", Self::Haiku)];
        tiers.into_iter().find_map(|(name, tier)| model.contains(name).then_some(tier))
    }

    pub fn weight(self) -> f64 {
        match self {
            Self::Haiku => 0.2,
            Self::Sonnet => 1.0,
            Self::Opus => 5.0,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct ModelAndPlan {
    pub model: Option<String>,
    pub family: Family,
    pub window: usize,
    pub plan: Plan,
    pub plan_source: PlanSource,
}

impl ModelAndPlan {
    pub fn new(preferences: &Preferences, settings_model: Option<&str>, large_window_off: bool) -> Self {
        let Preferences { plan_flag, model_flag, configured_plan, session } = preferences;
        let model = model_flag.as_deref().or(session.model.as_deref()).or(settings_model);
        // The reported window belongs to the reported model.
        let is_reported_model = model_flag.is_none() || *model_flag == session.model;
        let reported_window = if is_reported_model { session.window } else { None };
        let named_large = model.is_some_and(|model| model.to_ascii_lowercase().contains("1m"));
        let family = model.map_or(Family::Current, Family::of);
        let large = !large_window_off && (named_large || family == Family::Current);
        let (plan, plan_source) = match (plan_flag, configured_plan) {
            (Some(plan), _) => (*plan, PlanSource::Flag),
            (_, Some(plan)) => (*plan, PlanSource::Config),
            _ if named_large => (Plan::Opus1m, PlanSource::Model),
            _ if reported_window >= Some(LARGE_WINDOW) => (Plan::Opus1m, PlanSource::StatusLine),
            _ => (Plan::Max5x, PlanSource::Default),
        };
        let window = reported_window.unwrap_or(if large { LARGE_WINDOW } else { SMALL_WINDOW });
        Self { model: model.map(str::to_owned), family, window, plan, plan_source }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn model_ids_find_their_family() {
        let older = [
            "claude-3-5-sonnet-20241022",
            "claude-opus-4-20250514",
            "claude-sonnet-4-6[1m]",
            "claude-haiku-4-5",
            "us.anthropic.claude-opus-4-1-20250805-v1:0",
            "Sonnet 4.5",
        ];
        for model in older {
            assert_eq!(Family::of(model), Family::Older, "{model}");
        }
        for model in ["opus", "opus[1m]", "claude-opus-4-7", "claude-haiku-5", "claude-fable-5-1", "gpt-4"] {
            assert_eq!(Family::of(model), Family::Current, "{model}");
        }
    }

    #[test]
    fn a_reported_window_sets_the_plan_unless_another_model_is_asked_for() {
        let session = Session { model: Some("claude-opus-5-6".into()), window: Some(LARGE_WINDOW) };
        let mut preferences = Preferences { session, ..Preferences::default() };
        assert_eq!(ModelAndPlan::new(&preferences, None, false).plan, Plan::Opus1m);

        preferences.model_flag = Some("claude-haiku-4-5".into());
        let chosen = ModelAndPlan::new(&preferences, None, false);
        assert_eq!((chosen.plan, chosen.window), (Plan::Max5x, SMALL_WINDOW));
    }
}
