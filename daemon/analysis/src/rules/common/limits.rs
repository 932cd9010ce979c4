//! The two limits of a check that measures something.

use ctxc_proto::report::Outcome;

pub(crate) struct Limits {
    /// The most that passes, and so the target.
    pub pass: usize,
    /// The most that doesn't fail.
    pub warn: usize,
}

impl Limits {
    pub fn outcome(&self, value: usize) -> Outcome {
        if value <= self.pass {
            Outcome::Pass
        } else if value <= self.warn {
            Outcome::Warn
        } else {
            Outcome::Fail
        }
    }
}
