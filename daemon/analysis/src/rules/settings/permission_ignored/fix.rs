//! The rule is written as it works, or as the several rules that it takes.

use ctxc_syntax::json::edit::New;

use super::mistake;
use crate::fix::repair::{Repair, Spot};
use crate::rules::prelude::*;
use crate::rules::settings::allows_everything::EVERY_COMMAND;
use crate::rules::settings::permission_rule::Working;

pub(super) static RESPELL: FixKind = FixKind { name: "permission", phase: Phase::Spelling, joined_title: None };

pub(super) fn repair(spot: Spot, list: &str, is_meant_from_root: bool) -> Option<Repair> {
    let part = spot.json?;
    let mistake = |rule: &str| mistake(list, rule, is_meant_from_root, spot.known());
    let Working { rules, doubts } = mistake(part.as_str()?)?.mended(mistake)?;
    let widens = match list {
        "allow" if rules.iter().any(|rule| EVERY_COMMAND.contains(&&**rule)) => return None,
        "allow" => Some("Claude Code will no longer ask before it does this."),
        _ => rules.iter().any(|rule| rule.contains("(!")).then_some("A negation takes back what other rules guard."),
    };
    let (first, others) = rules.split_first()?;
    let splices = [part.replaced_by(&**first), part.followed_by(others.iter().map(|rule| New::from(&**rule)))];
    Some(Repair::respelling(part.as_str()?, &rules.join("`, `"), splices).doubts(widens).doubts(doubts))
}
