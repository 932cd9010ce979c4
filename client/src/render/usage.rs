use ctxc_common::text::{Text, grouped};
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::usage::{ENOUGH_SESSIONS, Figures, Item, ItemKind, KEPT_DAYS, Skipped, Usage, Verdict};

use super::{Formatter, bar_of, compact, first_and_rest, largest_first, percent, scatter, shortened};
use crate::dates;
use crate::page::{Line, Page, Span, Table, Tone};
use crate::words::{label, usage as words};

const UNUSED_ROWS: usize = 8;
const FEW_ROWS: usize = 4;
const BAR_CELLS: usize = 8;
/// On average. The user waits for it.
const SLOW_HOOK_MS: usize = 1000;

pub fn usage(usage: &Usage, full: bool, formatter: &Formatter) -> Page {
    let (figures, totals) = (&usage.figures, &usage.figures.totals);
    let mut sections = Sections { page: Page::default(), figures, full, formatter };
    if !usage.enabled {
        sections.page.text(formatter.say(words::switched_off()));
        return sections.page;
    }
    let whose = match &usage.project {
        Some(project) => formatter.full_path(project),
        None => formatter.say(words::all_projects(totals.projects)),
    };
    sections.page.heading(1, Line::from(formatter.say(words::title())).and(Tone::Accent.on(whose)));
    let since = dates::day(usage.since);
    if totals.requests == 0 {
        let hint = usage.project.as_ref().map(|_| formatter.say(words::try_all())).unwrap_or_default();
        sections.page.text(Line::from(formatter.say(words::no_sessions(since))).and(hint));
    } else {
        let [input, output] = [totals.input_tokens, totals.output_tokens].map(compact);
        sections.note(words::totals(
            since,
            words::sessions(totals.sessions),
            totals.subagents,
            totals.requests,
            input,
            output,
        ));
        sections.unused();
        sections.trouble();
        sections.picture();
        sections.everything();
    }
    sections.skipped();
    if dates::days_since(usage.since) > KEPT_DAYS {
        sections.note(words::kept_for(KEPT_DAYS));
    }
    sections.page
}

struct Sections<'a> {
    page: Page,
    figures: &'a Figures,
    full: bool,
    formatter: &'a Formatter<'a>,
}

impl<'a> Sections<'a> {
    fn note(&mut self, text: Text) {
        self.page.text(Tone::Faint.on(self.formatter.say(text)));
    }

    /// Less the plugins, which repeat their parts.
    fn parts(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.figures.items.iter().filter(|item| item.kind != ItemKind::Plugin)
    }

    fn unused(&mut self) {
        let (lead, unused) = unused(self.figures);
        self.page.heading(3, self.formatter.say(lead));
        self.page.table(self.table(&unused, UNUSED_ROWS, false));
        let mut ways: Vec<_> = unused.iter().filter_map(|item| WayOff::of(item)).collect();
        ways.sort();
        ways.dedup();
        ways.into_iter().for_each(|way| self.note(way.words()));
        let is_offered = |item: &&Item| {
            item.plugin.is_none() && !matches!(item.kind, ItemKind::BuiltinAgent | ItemKind::File(Kind::Agent))
        };
        if unused.iter().any(is_offered) {
            self.note(words::optimize_offers());
        }
    }

    fn trouble(&mut self) {
        let troubled: Vec<_> =
            self.parts().map(|item| (item, troubles(item))).filter(|(_, all)| !all.is_empty()).collect();
        if !troubled.is_empty() {
            self.page.heading(2, self.formatter.say(words::trouble()));
        }
        for (item, troubles) in troubled {
            let lines = troubles.into_iter().map(|trouble| Tone::Warn.on(self.formatter.say(trouble)).into());
            self.page.item(Tone::Accent.on(&item.name), lines);
        }
    }

    fn picture(&mut self) {
        let seen = self.parts().filter(|item| item.total_tokens > 0 && item.verdict != Verdict::Passive);
        let dots: Vec<_> = seen.map(|item| (self.name(item), item)).collect();
        if !dots.is_empty() {
            self.page.figure(scatter::cost_against_use(&dots, self.formatter));
        }
    }

    fn everything(&mut self) {
        let (totals, parts) = (&self.figures.totals, self.parts().collect::<Vec<_>>());
        self.page.heading(2, self.formatter.say(words::everything(percent(total(&parts), totals.input_tokens))));
        self.page.table(self.table(&parts, FEW_ROWS, true));
        self.note(words::the_rest());
        if totals.sessions_recorded_in_part > 0 {
            self.note(words::recorded_in_part(words::sessions(totals.sessions_recorded_in_part)));
        }
        let plugins: Vec<_> = self.figures.items.iter().filter(|item| item.kind == ItemKind::Plugin).collect();
        if !plugins.is_empty() {
            self.page.heading(2, self.formatter.say(words::plugin_totals()));
            self.page.table(self.table(&plugins, UNUSED_ROWS, true));
        }
    }

    fn skipped(&mut self) {
        let Skipped { junk_lines, long_lines, unknown_rows, unreadable_files, damaged_sessions } = self.figures.skipped;
        if damaged_sessions > 0 {
            self.page.text(Tone::Warn.on(self.formatter.say(words::damaged(words::sessions(damaged_sessions)))));
        }
        if junk_lines + long_lines + unknown_rows + unreadable_files > 0 {
            self.note(words::skipped(junk_lines, long_lines, unknown_rows, unreadable_files));
        }
    }

    /// By kind, with up to `rows` of each.
    fn table(&self, items: &[&Item], rows: usize, with_uses: bool) -> Table {
        let say = |text| self.formatter.say(text);
        let [tokens, requests, whole, share] =
            [label::tokens(), label::requests(), label::total(), label::share()].map(say);
        let mut header = vec![String::new(), tokens, requests, whole, share, String::new()];
        if with_uses {
            header.extend([label::uses(), label::last_used()].map(say));
        }
        let columns = header.len();
        let mut table = Table::new(&"lrrrrlrl"[..columns]).header(header);
        let groups = largest_first(items.iter().copied(), |item| item.kind, |item| item.total_tokens);
        let largest = groups.first().map_or(0, |(_, items)| total(items));
        let mut add = |name: Span, items: &[&Item], tone: Tone| {
            table.row([name].into_iter().chain(self.cells(items, largest, tone)).take(columns));
        };
        for (kind, items) in &groups {
            if *kind == ItemKind::SystemPrompt {
                add(Tone::Strong.on(say(label::item_kind(*kind))), items, Tone::Plain);
                continue;
            }
            add(Tone::Strong.on(format!("{} ({})", say(label::item_kind(*kind)), items.len())), items, Tone::Strong);
            let (shown, rest) = first_and_rest(items, if self.full { usize::MAX } else { rows });
            shown.iter().for_each(|item| add(Tone::Accent.on(self.name(item)), &[item], Tone::Plain));
            if !rest.is_empty() {
                add(Tone::Faint.on(say(words::more(rest.len()))), rest, Tone::Faint);
            }
        }
        table
    }

    /// A plain row is one item's. Any other sums some up, and has only the figures that can be summed.
    fn cells(&self, items: &[&Item], largest: usize, tone: Tone) -> [Span; 7] {
        let one = items.first().filter(|_| tone == Tone::Plain);
        let of_one = |cell: fn(&Item) -> String| one.map(|item| cell(item)).unwrap_or_default();
        let mark = if items.iter().any(|item| item.estimated) { "~" } else { "" };
        let is_passive = items.iter().all(|item| item.verdict == Verdict::Passive);
        let uses = if is_passive { "–".to_owned() } else { grouped(items.iter().map(|item| item.uses).sum()) };
        let is_unused = one.is_some_and(|item| item.verdict == Verdict::Unused);
        // An older version may have sent what it didn't record, so that is no zero.
        let if_carried = |cell: String| tone.on(if total(items) > 0 { cell } else { String::new() });
        [
            tone.on(of_one(|item| if item.tokens > 0 { grouped(item.tokens) } else { String::new() })),
            if_carried(of_one(|item| grouped(item.requests))),
            if_carried(format!("{mark}{}", compact(total(items)))),
            if_carried(format!("{}%", percent(total(items), self.figures.totals.input_tokens))),
            if tone == Tone::Strong { Tone::Plain } else { Tone::Faint }.on(bar_of(BAR_CELLS, total(items), largest)),
            if is_unused { Tone::Warn } else { tone }.on(uses),
            Tone::Faint.on(of_one(|item| item.last_used.map(dates::day).unwrap_or_default())),
        ]
    }

    fn name(&self, item: &Item) -> String {
        name(item, self.full, self.formatter)
    }
}

/// A sentence about what was never used, and those things.
pub(super) fn unused(Figures { totals, items, skipped }: &Figures) -> (Text, Vec<&Item>) {
    let sessions = words::sessions(totals.sessions);
    let unused = || items.iter().filter(|item| item.verdict == Verdict::Unused);
    let plugins: Vec<_> = unused().filter(|item| item.kind == ItemKind::Plugin).map(|item| &item.name).collect();
    // A plugin that is wholly unused stands for its parts.
    let unused: Vec<_> = unused().filter(|item| item.plugin.as_ref().is_none_or(|id| !plugins.contains(&id))).collect();
    let share = percent(total(&unused), totals.input_tokens);
    let lead = match unused.len() {
        0 if totals.sessions < ENOUGH_SESSIONS => words::too_early(sessions, ENOUGH_SESSIONS),
        0 if skipped.may_hide_a_use() => words::not_all_read(),
        0 => words::none_unused(ENOUGH_SESSIONS),
        1 => words::one_unused(sessions, share),
        count => words::many_unused(count, sessions, share),
    };
    (lead, unused)
}

pub(super) fn name(item: &Item, full: bool, formatter: &Formatter) -> String {
    let is_named_by_path =
        matches!(item.kind, ItemKind::File(Kind::ClaudeMd | Kind::Import | Kind::RuleFile | Kind::Memory));
    match (&item.path, item.scope) {
        (Some(path), _) if is_named_by_path => formatter.path(path),
        _ if item.kind == ItemKind::Hook && !full => shortened(&item.name),
        (_, Some(Scope::User)) if item.kind != ItemKind::Hook => format!("{} ({})", item.name, Scope::User),
        _ => item.name.clone(),
    }
}

fn total(items: &[&Item]) -> usize {
    items.iter().map(|item| item.total_tokens).sum()
}

fn troubles(item: &Item) -> Vec<Text> {
    let mut troubles = Vec::new();
    if let Some(date) = item.last_failed.map(dates::day) {
        troubles.push(match item.kind {
            ItemKind::McpServer => words::server_failed(words::sessions(item.failures), date),
            _ => words::hook_failed(item.failures, item.uses, date),
        });
    }
    if let Some(timing) = item.timing.filter(|timing| timing.total_ms >= timing.runs * SLOW_HOOK_MS) {
        let seconds = |milliseconds: usize| format!("{:.1}", milliseconds as f64 / 1000.0);
        troubles.push(words::hook_is_slow(seconds(timing.total_ms / timing.runs.max(1)), seconds(timing.longest_ms)));
    }
    troubles
}

/// How something is switched off.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WayOff {
    Override,
    Denial,
    Server,
    Plugin,
}

impl WayOff {
    fn of(item: &Item) -> Option<Self> {
        match item.kind {
            ItemKind::BuiltinTool | ItemKind::BuiltinAgent | ItemKind::File(Kind::Agent) => Some(Self::Denial),
            ItemKind::McpServer => Some(Self::Server),
            _ if item.scope == Some(Scope::Plugin) => Some(Self::Plugin),
            ItemKind::BuiltinSkill | ItemKind::File(Kind::Skill | Kind::Command) => Some(Self::Override),
            _ => None,
        }
    }

    fn words(self) -> Text {
        match self {
            Self::Override => words::off_skill(),
            Self::Denial => words::off_denied(),
            Self::Server => words::off_server(),
            Self::Plugin => words::off_plugin(),
        }
    }
}
