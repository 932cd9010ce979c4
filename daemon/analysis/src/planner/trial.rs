//! A fix that is written but not yet measured.

use camino::Utf8Path;
use ctxc_proto::edit::{self, KnownFile};
use rustc_hash::FxHashSet;

use super::measure::Effect;
use crate::engine::Rule;
use crate::fix::{Edit, Fix, FixKind, Phase};

const DOUBTS_SHOWN: usize = 6;

/// With every doubt that is known so far.
pub(super) struct Trial {
    pub id: String,
    pub rule: &'static Rule,
    pub kind: &'static FixKind,
    pub fix: Fix,
    pub relies_on: Vec<KnownFile>,
}

impl Trial {
    pub fn edited(&self) -> impl Iterator<Item = &Utf8Path> {
        self.fix.edits.iter().map(Edit::path)
    }

    /// Whether a plan for a target may take it, as far as that is known before it is measured.
    pub fn may_be_planned(&self) -> bool {
        Phase::PLANNED.contains(&self.kind.phase) && !self.fix.is_by_hand_only
    }

    /// `planned` says that the next one builds on it.
    pub fn into_reply(self, effect: Effect, planned: bool) -> edit::Fix {
        let mut seen = FxHashSet::default();
        let doubts =
            effect.doubts.iter().chain(&self.fix.doubts).map(String::as_str).filter(|doubt| seen.insert(*doubt));
        let caution = doubts.take(DOUBTS_SHOWN).collect::<Vec<_>>().join(" ");
        let is_for_plans = caution.is_empty() || self.may_be_planned() && effect.doubts.is_empty();
        edit::Fix {
            by_id_only: !is_for_plans,
            id: self.id,
            kind: self.kind.name.to_owned(),
            rule: self.rule.id.clone(),
            title: self.fix.title,
            caution: if caution.is_empty() { None } else { Some(caution) },
            planned,
            saves_tokens: effect.saves_tokens,
            saves_ondemand_tokens: effect.saves_ondemand_tokens,
            saves_recorded_tokens: self.fix.saves_recorded,
            saves_install_tokens: effect.saves_install_tokens,
            orders: self.fix.orders,
            edits: self.fix.edits.iter().map(Edit::written_out).collect(),
            made_with: None,
            relies_on: self.relies_on,
        }
    }
}
