//! What a rule is, and how rules are run. It knows none of them by name.

pub mod each;
pub mod finding;
pub mod judge;
pub mod judged;
pub mod judgement;
pub mod limits;
pub mod memo;
pub mod nothing;
pub mod policy;
pub mod rule;
pub mod subject;
pub mod uses;
pub mod verdict;

pub(crate) use self::finding::{About, Saving};
pub(crate) use self::judge::Judge;
pub(crate) use self::judged::Judged;
pub(crate) use self::judgement::{Judgement, Reported};
pub(crate) use self::rule::{Audit, Rule};
pub(crate) use self::subject::Occasion;
