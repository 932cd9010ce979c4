//! The rule is written as it works, or as the several rules that it takes.

use ctxc_project::claude::permission_rule::{PermissionList, mistake_in_list};
use ctxc_syntax::json::edit::NewJson;

use super::missing_slash;
use crate::fix::repair::{Repair, Spot};
use crate::rules::prelude::*;
use crate::rules::settings::permission_rule::{EVERY_COMMAND, MendedRule, mended};

pub(super) static RESPELL: FixKind = FixKind { name: "permission", phase: Phase::Spelling, joined_title: None };

pub(super) fn repair(spot: Spot, list: PermissionList, is_meant_from_root: bool) -> Option<Repair> {
    let part = spot.json?;
    let MendedRule { rules, doubts } =
        mended(part.as_str()?, |rule| match mistake_in_list(list, rule, spot.wiring()) {
            None if is_meant_from_root => missing_slash(rule),
            mistake => mistake,
        })?;
    let widens = match list {
        PermissionList::Allow if rules.iter().any(|rule| EVERY_COMMAND.contains(&&**rule)) => return None,
        PermissionList::Allow => Some("Claude Code will no longer ask before it does this."),
        _ if rules.iter().any(|rule| rule.contains("(!")) => Some("A negation takes back what other rules guard."),
        _ => None,
    };
    let (first, others) = rules.split_first()?;
    let splices = [part.replaced_by(&**first), part.followed_by(others.iter().map(|rule| NewJson::from(&**rule)))];
    Some(Repair::respelling(part.as_str()?, &rules.join("`, `"), splices).doubts(widens).doubts(doubts))
}
