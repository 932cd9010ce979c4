//! Fills in what older versions of Claude Code sent without writing it down.

use ctxc_project::fs::changed_at;
use ctxc_project::window::counted::Counted;
use ctxc_project::window::spawn::{Shares, Spawn};
use ctxc_proto::context::Load;
use ctxc_proto::history::{self, Change};
use ctxc_syntax::tokens::Family;
use ctxc_transcript::thing::Sort;
use rustc_hash::FxHashMap;

use super::Today;
use super::inventory::{Inventory, Stock};
use super::tally::{Count, Gap, Tally};
use super::window::Carried;

pub(super) fn fill_in(tally: &mut Tally, inventory: &Inventory, counted: &Counted, today: &Today) {
    let mut by_agent = FxHashMap::default();
    let shares = |gap: &Gap| {
        let of = || Some(Spawn::named(counted, gap.agent.as_deref()?)?.shares);
        *by_agent.entry(gap.agent.clone()).or_insert_with(of)
    };
    let shares: Vec<_> = tally.gaps.iter().map(shares).collect();
    for stock in inventory.stock.iter().filter(|stock| stock.load == Load::Always && stock.entry.is_some()) {
        let mut gaps = tally.gaps.iter().zip(&shares).filter(|(gap, shares)| carries(gap, **shares, stock)).peekable();
        if gaps.peek().is_none() {
            continue;
        }
        let (changes, changed_at) =
            (changes_of(stock, today.history), stock.path.and_then(|path| changed_at(today.fs, path)));
        let count = tally.counts.entry(stock.thing.clone()).or_default();
        for (gap, _) in gaps {
            let share = share_of_today(stock.tokens.of(inventory.family), &changes, gap.time);
            let [current, older] = gap.requests;
            let tokens = current * stock.tokens.of(Family::Current) + older * stock.tokens.of(Family::Older);
            let total_tokens = (tokens as f64 * share).round() as usize;
            // Only a file that was already there can have gone unused.
            let was_there = changed_at.is_some_and(|changed| changed <= u64::from(gap.time) * 1000);
            if total_tokens > 0 {
                count.add(&Count {
                    carried: Carried { requests: current + older, total_tokens, until: gap.time },
                    sessions: usize::from(was_there && !gap.is_subagent),
                    is_estimated: true,
                    ..Count::default()
                });
            }
        }
    }
}

/// An agent that isn't known is taken to get what the default one does.
fn carries(gap: &Gap, shares: Option<Shares>, stock: &Stock) -> bool {
    match stock.thing.sort {
        sort if gap.recorded.covers(sort) => false,
        _ if !gap.is_subagent => true,
        Sort::File => shares.is_none_or(|shares| shares.instructions),
        Sort::Skill => shares.is_none_or(|shares| shares.skill_listing),
        _ => false,
    }
}

/// When its file changed, and by how many always-on tokens. `None` is its arrival.
fn changes_of(stock: &Stock, history: &[history::Event]) -> Vec<(u64, Option<isize>)> {
    let change = |event: &history::Event| {
        let file = event.files.iter().find(|file| Some(&*file.path) == stock.path)?;
        Some((event.time, (file.change != Change::Added).then_some(file.always_delta)))
    };
    history.iter().filter_map(change).collect()
}

/// Its size at that time, with today's as 1.
fn share_of_today(today: usize, changes: &[(u64, Option<isize>)], time: u32) -> f64 {
    let later = changes.iter().rev().take_while(|(changed, _)| *changed > u64::from(time));
    let then = later.fold(today.cast_signed(), |size, (_, delta)| delta.map_or(0, |delta| size - delta));
    then.max(0) as f64 / today.max(1) as f64
}
