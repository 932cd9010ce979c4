//! What always-on tokens cost on each plan.

use ctxc_proto::summary::{Cost, Plan, Thresholds};

pub fn thresholds(plan: Plan) -> Thresholds {
    let (warning_from, critical_above) = match plan {
        Plan::Pro => (15_000, 25_000),
        Plan::Max5x | Plan::Team => (20_000, 35_000),
        Plan::Max20x => (25_000, 40_000),
        Plan::Opus1m => (50_000, 80_000),
    };
    Thresholds { warning_from, critical_above }
}

pub fn cost(plan: Plan, always_tokens: usize) -> Cost {
    let Thresholds { warning_from, critical_above } = thresholds(plan);
    if always_tokens > critical_above {
        Cost::Critical
    } else if always_tokens >= warning_from {
        Cost::Warning
    } else {
        Cost::Comfortable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_thresholds_belong_to_the_warning_band() {
        let levels = [14_999, 15_000, 25_000, 25_001].map(|tokens| cost(Plan::Pro, tokens));
        assert_eq!(levels, [Cost::Comfortable, Cost::Warning, Cost::Warning, Cost::Critical]);
    }
}
