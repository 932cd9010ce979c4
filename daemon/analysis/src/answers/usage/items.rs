//! One item for each thing, over all projects, with the verdict on it.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use ctxc_project::fs::FileSystem;
use ctxc_proto::context::{Kind, Load, Scope};
use ctxc_proto::usage::{ENOUGH_SESSIONS, Item, ItemKind, Verdict};
use ctxc_syntax::names::Names;
use ctxc_transcript::thing::{Sort, Thing};
use rustc_hash::FxHashSet;

use super::inventory::{Inventory, Stock, kind_of};
use super::needed::{self, Needed};
use super::plugins;
use super::tally::{Count, Tally};
use super::window::per_request;

/// Below this a line is only a name, as that of a deferred tool is, and not worth switching off.
const WORTH_MENTIONING: usize = 20;
/// Claude Code's own tools and agents that nobody should go without, however long they have lain unused.
const CORE: Names = Names(
    "Read Edit Write Glob Grep Bash PowerShell Agent Skill ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode \
    general-purpose",
);

#[derive(Default)]
pub(super) struct Rows {
    by_key: BTreeMap<Key, Row>,
    /// The ids of the plugins that can be of use with no trace in a transcript.
    traceless_plugins: FxHashSet<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    kind: ItemKind,
    /// Empty for a file that has no name but its path.
    name: String,
    path: Option<Utf8PathBuf>,
}

#[derive(Default)]
struct Row {
    name: String,
    scope: Option<Scope>,
    plugin: Option<String>,
    tokens_today: usize,
    count: Count,
    /// The next session will carry it too.
    is_current: bool,
    /// It arrives when it is needed.
    is_on_demand: bool,
    referred_by: Option<Utf8PathBuf>,
}

impl Rows {
    pub fn add(&mut self, tally: Tally, inventory: Option<&Inventory>) {
        let stock = inventory.map_or(&[][..], |inventory| &inventory.stock);
        if let Some(inventory) = inventory {
            self.traceless_plugins.extend(plugins::traceless(&inventory.loaded.plugins));
        }
        let mut of_stock = vec![None::<Count>; stock.len()];
        for (thing, count) in &tally.counts {
            match inventory.and_then(|inventory| inventory.position(thing)) {
                Some(position) => of_stock[position].get_or_insert_default().add(count),
                None => self.add_unknown(thing, count, tally.latest_start, inventory),
            }
        }
        for (stock, count) in stock.iter().zip(of_stock) {
            if let Some(inventory) = inventory.filter(|_| count.is_some() || stock.load != Load::Never) {
                self.add_known(stock, &count.unwrap_or_default(), stock.tokens.of(inventory.family));
            }
        }
    }

    fn add_known(&mut self, stock: &Stock, count: &Count, tokens_today: usize) {
        let name = if stock.thing.sort == Sort::File { String::new() } else { stock.name.clone() };
        let row = self.by_key.entry(Key { kind: stock.kind, name, path: stock.path.map(Into::into) }).or_default();
        row.count.add(count);
        (row.name, row.scope, row.tokens_today) = (stock.name.clone(), Some(stock.scope), tokens_today);
        row.plugin = stock.plugin.map(|plugin| plugin.id.clone());
        let is_sent = stock.load == Load::Always || stock.load == Load::OnDemand && tokens_today > 0;
        row.is_current |= is_sent || stock.kind == ItemKind::Hook;
        row.is_on_demand |= stock.load == Load::OnDemand;
    }

    fn add_unknown(&mut self, thing: &Thing, count: &Count, latest_start: u32, inventory: Option<&Inventory>) {
        let kind = kind_of(thing);
        // Claude asked for something that isn't there.
        if count.uses + count.failures + count.carried.requests + count.spawns.count == 0 {
            return;
        }
        // Such as /clear, which is no skill.
        if kind == ItemKind::BuiltinSkill && count.carried.requests == 0 {
            return;
        }
        let (name, path) = match thing.sort {
            Sort::File => (String::new(), Some(Utf8PathBuf::from(&thing.name))),
            _ => (thing.name.clone(), None),
        };
        let is_gone = inventory.is_some_and(|inventory| {
            matches!(kind, ItemKind::File(_)) || inventory.is_switched_off(thing) || is_of_plugin(thing)
        });
        let row = self.by_key.entry(Key { kind, name, path }).or_default();
        row.count.add(count);
        if row.name.is_empty() {
            row.name = inventory.map_or_else(|| thing.name.clone(), |inventory| inventory.name_without_stock(thing));
        }
        row.is_current |= !is_gone && count.carried.until >= latest_start;
    }

    /// For those of this project, and of Claude Code itself, that have had no use so far.
    pub fn note_referrers(&mut self, inventory: &Inventory, fs: &dyn FileSystem) {
        let here: FxHashSet<_> = inventory.stock.iter().filter_map(|stock| stock.path).collect();
        let is_here = |key: &Key| key.path.as_deref().is_none_or(|path| here.contains(path));
        let unused =
            |(key, row): &(&Key, &mut Row)| is_here(key) && row.referred_by.is_none() && row.may_be_unused(key.kind);
        let rows: Vec<_> = self.by_key.iter_mut().filter(unused).collect();
        let things = rows.iter().map(|(key, row)| Needed {
            kind: key.kind,
            name: &row.name,
            path: key.path.as_deref(),
            plugin: row.plugin.as_deref(),
        });
        let referrers = needed::referrers(&things.collect::<Vec<_>>(), inventory, fs);
        for ((_, row), referrer) in rows.into_iter().zip(referrers) {
            row.referred_by = referrer;
        }
    }

    /// `is_complete` says that every session of the period could be read.
    pub fn into_items(self, input_tokens: usize, is_complete: bool) -> Vec<Item> {
        let mut items: Vec<_> = self.by_key.into_iter().map(|(key, row)| row.into_item(key, input_tokens)).collect();
        // The one use may be in the session that is missing.
        for item in items.iter_mut().filter(|item| !is_complete && item.verdict == Verdict::Unused) {
            item.verdict = Verdict::Passive;
        }
        items.extend(plugins::totals(&items, &self.traceless_plugins));
        // Only now, since a plugin is unused however its parts refer to each other.
        for item in items.iter_mut().filter(|item| item.referred_by.is_some() && item.verdict == Verdict::Unused) {
            item.verdict = Verdict::Idle;
        }
        items
    }
}

fn is_of_plugin(thing: &Thing) -> bool {
    thing.sort == Sort::Server && thing.name.starts_with("plugin_")
}

impl Row {
    fn into_item(self, Key { kind, path, .. }: Key, input_tokens: usize) -> Item {
        let Count { carried, sessions, failures, timing, spawns, .. } = self.count;
        // A workflow starts agents without a call.
        let uses = self.count.uses.max(spawns.count);
        let tokens = per_request(carried.total_tokens, carried.requests).unwrap_or(self.tokens_today);
        let time = |time: u32| (time > 0).then_some(time.into());
        Item {
            verdict: self.verdict(kind, uses, tokens),
            kind,
            name: self.name,
            path,
            scope: self.scope,
            plugin: self.plugin,
            tokens,
            sessions,
            requests: carried.requests,
            total_tokens: carried.total_tokens,
            share: carried.total_tokens as f64 / input_tokens.max(1) as f64,
            uses,
            last_used: time(self.count.last_used),
            failed_calls: self.count.failed_calls,
            failures,
            last_failed: time(self.count.last_failed),
            estimated: self.count.is_estimated,
            timing: (timing.runs > 0).then_some(timing),
            spawns: (spawns.count > 0).then_some(spawns),
            referred_by: self.referred_by.filter(|_| uses == 0),
        }
    }

    fn may_be_unused(&self, kind: ItemKind) -> bool {
        matches!(self.verdict(kind, self.count.uses, WORTH_MENTIONING), Verdict::Unused | Verdict::TooEarly)
    }

    fn verdict(&self, kind: ItemKind, uses: usize, tokens: usize) -> Verdict {
        let is_instruction = matches!(kind, ItemKind::File(Kind::ClaudeMd | Kind::Import | Kind::RuleFile));
        match kind {
            _ if uses > 0 => Verdict::Used,
            _ if is_instruction && self.is_on_demand => Verdict::Idle,
            _ if is_instruction => Verdict::Passive,
            ItemKind::File(Kind::Memory | Kind::OutputStyle) | ItemKind::SystemPrompt | ItemKind::Hook => {
                Verdict::Passive
            }
            // Claude wanted it, so a failed call is no reason to switch it off.
            _ if !self.is_current || self.count.failed_calls > 0 => Verdict::Idle,
            ItemKind::BuiltinTool | ItemKind::BuiltinSkill if tokens < WORTH_MENTIONING => Verdict::Idle,
            ItemKind::BuiltinTool | ItemKind::BuiltinAgent if CORE.contains(&self.name) => Verdict::Idle,
            _ if self.count.sessions < ENOUGH_SESSIONS => Verdict::TooEarly,
            _ => Verdict::Unused,
        }
    }
}
