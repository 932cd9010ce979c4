//! The page of `ctxc agents`, and the card that its review shows.

use std::collections::BTreeMap;

use ctxc_common::text::Text;
use ctxc_proto::audit::{AgentAudit, AgentScore, Conflict, NO_TOOLS, Quote, WAITS_FOR_HUMAN};
use ctxc_proto::rule::Severity;

use super::Formatter;
use super::audit::{self, FEW, LOWEST_ROWS, some_names};
use crate::page::{Page, PageTable, StyledLine, Tone, row};
use crate::words::{audit as words, report, review};

const CONFLICT_ROWS: usize = 3;
/// Below this similarity, a pair conflicts by its names or its trigger, and a percentage would speak against it.
const OTHER_WORDS: f32 = 0.25;

/// Sorts the user's own agents first. Among them, agents with a critical flag lead, and then the lowest scores.
pub fn by_urgency(audit: &AgentAudit) -> Vec<&AgentScore> {
    let mut agents: Vec<_> = audit.agents.iter().collect();
    agents.sort_by_key(|agent| (!agent.card.is_own(), !is_critical(agent), agent.card.score));
    agents
}

fn is_critical(agent: &AgentScore) -> bool {
    agent.flag_notes.iter().any(|note| note.severity == Severity::Critical)
}

/// `verdicts` are further rows for the summary, from a review.
pub fn agents(audit: &AgentAudit, all: bool, verdicts: &[(Text, usize)], formatter: &Formatter) -> Page {
    let mut page = Page::default();
    if audit.agents.is_empty() {
        page.text(formatter.say(words::no_agents()));
        return page;
    }
    let agents = by_urgency(audit);
    audit::title(&mut page, words::agents_title(), words::agents(agents.len()), formatter);
    let without_tools = agents.iter().filter(|agent| agent.flags.contains(&NO_TOOLS)).count();
    let counts = [(words::conflict_pairs(), audit.conflicts.len()), (words::without_tools(), without_tools)];
    let cards: Vec<_> = agents.iter().map(|agent| &agent.card).collect();
    audit::summary(&mut page, &cards, &[&counts, verdicts].concat(), formatter);

    let in_full = all || agents.len() <= FEW;
    if !in_full {
        page.table(flag_counts(&agents, formatter));
    }
    conflicts(&mut page, audit, if all { usize::MAX } else { CONFLICT_ROWS }, formatter);
    if in_full {
        page.heading(2, formatter.say(words::each_agent()));
        for agent in &agents {
            details(&mut page, agent, formatter);
        }
    } else {
        most_urgent(&mut page, &agents, formatter);
    }
    page
}

fn flag_tone(severity: Severity) -> Tone {
    if severity == Severity::Info { Tone::Faint } else { Tone::Warn }
}

fn flag_counts(agents: &[&AgentScore], formatter: &Formatter) -> PageTable {
    let mut holders = BTreeMap::<_, Vec<_>>::new();
    for agent in agents {
        for note in &agent.flag_notes {
            holders.entry((note.severity, &note.flag)).or_default().push(&*agent.card.name);
        }
    }
    let mut table = PageTable::new("lrl");
    for ((severity, flag), names) in holders {
        row!(
            table,
            flag_tone(severity).on(flag.to_string()),
            names.len().to_string(),
            Tone::Faint.on(formatter.say(some_names(names.into_iter(), 2)))
        );
    }
    table
}

fn most_urgent(page: &mut Page, agents: &[&AgentScore], formatter: &Formatter) {
    let mut table = PageTable::new("lrll");
    for AgentScore { card, priority_fixes, .. } in agents.iter().take(LOWEST_ROWS) {
        let fix = priority_fixes.first().map_or("", String::as_str);
        row!(table, audit::name(card), audit::score(card), fix, audit::uses(card, formatter));
    }
    page.heading(2, formatter.say(words::priority_fixes()))
        .table(table)
        .text(Tone::Faint.on(formatter.say(words::more_of_agents())));
}

fn conflicts(page: &mut Page, audit: &AgentAudit, rows: usize, formatter: &Formatter) {
    if audit.conflicts.is_empty() {
        return;
    }
    page.heading(2, formatter.say(words::conflicts()));
    if audit.conflicts.len() > CONFLICT_ROWS {
        for group in audit.conflict_groups.iter().filter(|group| group.len() > 2).take(rows) {
            let lead = Tone::Warn.on(formatter.say(words::overlap(words::agents(group.len()))));
            page.item(lead.and(formatter.say(some_names(group.iter().map(String::as_str), 6))), []);
        }
    }
    for conflict in audit.conflicts.iter().take(rows) {
        let alike = formatter.say(likeness(conflict));
        let lead = Tone::Accent.on(&conflict.a).and("↔").and(Tone::Accent.on(&conflict.b)).and(Tone::Faint.on(alike));
        page.item(lead, [formatter.say(shared(conflict)).into(), Tone::Faint.on(&conflict.suggestion).into()]);
    }
    if audit.conflicts.len() > rows {
        page.item(Tone::Faint.on(formatter.say(report::more(audit.conflicts.len() - rows))), []);
    }
}

fn likeness(Conflict { similarity, .. }: &Conflict) -> Text {
    if *similarity < OTHER_WORDS { words::in_other_words() } else { words::alike(format!("{:.0}", similarity * 100.0)) }
}

fn shared(conflict: &Conflict) -> Text {
    let shared = some_names(conflict.shared.iter().map(String::as_str), 10);
    if conflict.same_trigger { words::same_trigger(shared) } else { words::both_say(shared) }
}

fn facts(page: &mut Page, agent: &AgentScore, formatter: &Formatter) {
    audit::heading(page, &agent.card, formatter);
    page.text(audit::inference("model", &agent.model, words::inherited(), formatter));
    let writes =
        if agent.write_tools.is_empty() { words::read_only() } else { words::can_write(agent.write_tools.join(", ")) };
    page.text(match &agent.tools {
        Some(tools) => {
            StyledLine::from(format!("tools: {}", tools.join(", "))).and(Tone::Faint.on(formatter.say(writes)))
        }
        None => StyledLine::from("tools:").and(Tone::Bad.on(formatter.say(words::unconstrained()))),
    });
}

fn flags(page: &mut Page, agent: &AgentScore, formatter: &Formatter) {
    for note in &agent.flag_notes {
        let quotes = if note.flag == WAITS_FOR_HUMAN { &agent.waits_for_human[..] } else { &[] };
        page.item(
            flag_tone(note.severity).on(format!("{}:", note.flag)).and(&note.note),
            quotes.iter().map(|quote| quoted(quote, formatter)),
        );
    }
}

fn quoted(Quote { line, text }: &Quote, formatter: &Formatter) -> StyledLine {
    Tone::Faint.on(formatter.say(words::quote(line.to_string(), text))).into()
}

fn details(page: &mut Page, agent: &AgentScore, formatter: &Formatter) {
    facts(page, agent, formatter);
    let description = words::characters(agent.description.chars().count());
    page.text(formatter.say(words::sizes(description, words::lines(agent.prompt_lines))));
    page.table(audit::criteria(&agent.card, formatter));
    flags(page, agent, formatter);
    if !agent.priority_fixes.is_empty() {
        page.text(Tone::Strong.on(formatter.say(words::priority_fixes()) + ":"));
    }
    for fix in &agent.priority_fixes {
        page.item(fix, []);
    }
}

/// Returns what the review shows before its questions.
pub fn card(agent: &AgentScore, audit: &AgentAudit, heading: Text, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.text("").heading(2, formatter.say(heading));
    facts(&mut page, agent, formatter);
    page.text(format!("description: \"{}\"", agent.description))
        .text(formatter.say(review::prompt_size(words::lines(agent.prompt_lines))));
    let name = &agent.card.name;
    let specificity = match audit.conflicts.iter().find(|conflict| conflict.a == *name || conflict.b == *name) {
        Some(conflict) => {
            let rival = if conflict.a == *name { &conflict.b } else { &conflict.a };
            Tone::Warn.on(formatter.say(review::overlaps(rival, shared(conflict))))
        }
        None => Tone::Good.on(formatter.say(review::distinct())),
    };
    page.text(StyledLine::from(formatter.say(review::specificity())).and(specificity));
    let waits = match agent.waits_for_human.len() {
        0 => Tone::Good.on(formatter.say(review::none_found())),
        count => Tone::Warn.on(count.to_string()),
    };
    page.text(StyledLine::from(formatter.say(review::waits())).and(waits));
    flags(&mut page, agent, formatter);
    page
}
