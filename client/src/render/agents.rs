use std::collections::BTreeMap;

use ctxc_proto::audit::{AgentAudit, AgentScore, Conflict, NO_TOOLS, WAITS_FOR_HUMAN};
use ctxc_proto::report::Severity;

use super::audit::{self, FEW, LOWEST_ROWS, some_names};
use super::{Formatter, counted};
use crate::page::{Line, Page, Table, Tone, row};

const CONFLICT_ROWS: usize = 3;

/// Those with a critical flag first, then lowest score.
pub fn by_urgency(audit: &AgentAudit) -> Vec<&AgentScore> {
    let mut agents: Vec<_> = audit.agents.iter().collect();
    let is_critical = |agent: &AgentScore| agent.flag_notes.iter().any(|note| note.severity == Severity::Critical);
    agents.sort_by_key(|agent| (!is_critical(agent), agent.card.score));
    agents
}

/// `verdicts` are further rows for the summary, from a review.
pub fn agents(audit: &AgentAudit, all: bool, verdicts: &[(&str, usize)], formatter: &Formatter) -> Page {
    let mut page = Page::default();
    if audit.agents.is_empty() {
        page.text("There are no agents here.");
        return page;
    }
    let agents = by_urgency(audit);
    audit::title(&mut page, "Agent", agents.len(), formatter);
    let mut summary = audit::status_counts(agents.iter().map(|agent| &agent.card));
    row!(summary, "Dispatch conflicts (pairs)", audit.conflicts.len().to_string());
    row!(
        summary,
        "No explicit tools field",
        agents.iter().filter(|agent| agent.flags.contains(&NO_TOOLS)).count().to_string()
    );
    for (label, count) in verdicts {
        row!(summary, *label, count.to_string());
    }
    page.heading(2, "Summary").table(summary);
    audit::say_how_many_were_used(&mut page, agents.iter().map(|agent| &agent.card));

    let in_full = all || agents.len() <= FEW;
    if !in_full {
        page.table(flag_counts(&agents));
    }
    conflicts(&mut page, audit, if all { usize::MAX } else { CONFLICT_ROWS });
    if in_full {
        page.heading(2, "Per-agent results");
        agents.iter().for_each(|agent| details(&mut page, agent, formatter));
    } else {
        let mut table = Table::new("lrll");
        for agent in agents.iter().take(LOWEST_ROWS) {
            row!(
                table,
                Tone::Accent.on(&agent.card.name),
                audit::score(&agent.card),
                agent.priority_fixes.first().map_or("", String::as_str),
                audit::uses(&agent.card)
            );
        }
        page.heading(2, "Priority fixes")
            .table(table)
            .text(Tone::Faint.on("--name NAME shows one in full, --all every one, and --review goes through them."));
    }
    page
}

fn flag_tone(severity: Severity) -> Tone {
    if severity == Severity::Info { Tone::Faint } else { Tone::Warn }
}

fn flag_counts(agents: &[&AgentScore]) -> Table {
    let mut holders = BTreeMap::<_, Vec<_>>::new();
    for agent in agents {
        for note in &agent.flag_notes {
            holders.entry((note.severity, &note.flag)).or_default().push(&*agent.card.name);
        }
    }
    let mut table = Table::new("lrl");
    for ((severity, flag), names) in holders {
        row!(
            table,
            flag_tone(severity).on(flag.to_string()),
            names.len().to_string(),
            Tone::Faint.on(some_names(names.into_iter(), 2))
        );
    }
    table
}

fn conflicts(page: &mut Page, audit: &AgentAudit, rows: usize) {
    if audit.conflicts.is_empty() {
        return;
    }
    page.heading(2, "Dispatch conflicts");
    if audit.conflicts.len() > CONFLICT_ROWS {
        for group in audit.conflict_groups.iter().filter(|group| group.len() > 2).take(rows) {
            page.item(
                Tone::Warn
                    .on(format!("{} overlap:", counted(group.len(), "agent")))
                    .and(some_names(group.iter().map(String::as_str), 6)),
                [],
            );
        }
    }
    for conflict in audit.conflicts.iter().take(rows) {
        let lead = Tone::Accent
            .on(&conflict.a)
            .and("↔")
            .and(Tone::Accent.on(&conflict.b))
            .and(Tone::Faint.on(format!("{:.0}% alike", conflict.similarity * 100.0)));
        page.item(lead, [Line::from(shared(conflict)), Tone::Faint.on(&conflict.suggestion).into()]);
    }
    if audit.conflicts.len() > rows {
        page.item(Tone::Faint.on(format!("… and {} more (--all)", audit.conflicts.len() - rows)), []);
    }
}

fn shared(conflict: &Conflict) -> String {
    let how = if conflict.same_trigger { "Same trigger phrase, and both say" } else { "Both say" };
    format!("{how}: {}", some_names(conflict.shared.iter().map(String::as_str), 10))
}

fn facts(page: &mut Page, agent: &AgentScore, formatter: &Formatter) {
    audit::heading(page, &agent.card, formatter);
    page.text(audit::inference("model", &agent.model, "inherits the session's"));
    let writes = if agent.write_tools.is_empty() {
        "(read-only)".to_owned()
    } else {
        format!("(can write: {})", agent.write_tools.join(", "))
    };
    page.text(match &agent.tools {
        Some(tools) => Line::from(format!("tools: {}", tools.join(", "))).and(Tone::Faint.on(writes)),
        None => Line::from("tools:").and(Tone::Bad.on("inherits the session's, UNCONSTRAINED")),
    });
}

fn flags(page: &mut Page, agent: &AgentScore) {
    for note in &agent.flag_notes {
        let quotes = if note.flag == WAITS_FOR_HUMAN { &agent.waits_for_human[..] } else { &[] };
        page.item(
            flag_tone(note.severity).on(format!("{}:", note.flag)).and(&note.note),
            quotes.iter().map(|quote| Tone::Faint.on(format!("line {}: {}", quote.line, quote.text)).into()),
        );
    }
}

fn details(page: &mut Page, agent: &AgentScore, formatter: &Formatter) {
    facts(page, agent, formatter);
    page.text(format!(
        "description: {} · prompt: {}",
        counted(agent.description.chars().count(), "character"),
        counted(agent.prompt_lines, "line")
    ));
    page.table(audit::criteria(&agent.card));
    flags(page, agent);
    if !agent.priority_fixes.is_empty() {
        page.text(Tone::Strong.on("Priority fixes:"));
    }
    for fix in &agent.priority_fixes {
        page.item(fix, []);
    }
}

/// What the review shows before its questions.
pub fn card(agent: &AgentScore, audit: &AgentAudit, position: (usize, usize), formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.text("").heading(2, format!("Agent {} of {}", position.0, position.1));
    facts(&mut page, agent, formatter);
    page.text(format!("description: \"{}\"", agent.description))
        .text(format!("System prompt: {}", counted(agent.prompt_lines, "line")));
    let name = &agent.card.name;
    let overlap = audit.conflicts.iter().find(|conflict| conflict.a == *name || conflict.b == *name);
    page.text(Line::from("Description specificity:").and(overlap.map_or(Tone::Good.on("distinct"), |conflict| {
        Tone::Warn.on(format!(
            "overlaps with {}. {}",
            if conflict.a == *name { &conflict.b } else { &conflict.a },
            shared(conflict)
        ))
    })));
    let waits = match agent.waits_for_human.len() {
        0 => Tone::Good.on("none found"),
        count => Tone::Warn.on(count.to_string()),
    };
    page.text(Line::from("Human-in-the-loop patterns:").and(waits));
    flags(&mut page, agent);
    page
}
