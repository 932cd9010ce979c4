//! `ctxc context --sections`.

use ctxc_common::text::grouped;
use ctxc_proto::context::Section;
use ctxc_proto::summary::Summary;

use super::{Formatter, elided};
use crate::page::{Page, PageTable, StyledLine, Tone, row};
use crate::words::{self, label};

/// A smaller subsection saves little more than the line that would stand for it.
const MIN_SUBSECTION_TOKENS: usize = 100;
const TITLE_CHARACTERS: usize = 40;
const PATH_CHARACTERS: usize = 24;

pub fn page(summary: &Summary, sections: &[Section], all: bool, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.heading(1, Tone::Accent.on(formatter.full_path(&summary.project)));
    if sections.is_empty() {
        page.text(formatter.say(words::context::no_sections()));
        return page;
    }
    let titles = [
        label::tokens(),
        words::context::orders(),
        words::context::line(),
        words::context::section(),
        words::context::named_paths(),
    ];
    let mut table = PageTable::new("rrrll").header(titles.map(|title| formatter.say(title)));
    for section in sections {
        if !all && section.depth > 1 && section.tokens < MIN_SUBSECTION_TOKENS {
            continue;
        }
        let mark = if section.orders.iter().any(|order| order.for_every_task) { "! " } else { "" };
        let tokens = grouped(section.tokens);
        let orders = format!("{mark}{}", section.orders.len());
        let name = name(section, all, formatter);
        if section.depth == 0 {
            row!(table, tokens, orders, "", Tone::Accent.on(name), "");
        } else {
            row!(table, tokens, orders, section.line.to_string(), name, Tone::Faint.on(paths(section, all)));
        }
    }
    page.table(table);
    if all {
        orders(&mut page, sections, formatter);
    }
    page.text(Tone::Faint.on(formatter.say(words::context::how_to_move())));
    page
}

fn name(section: &Section, all: bool, formatter: &Formatter) -> String {
    let own = match &section.title {
        None => formatter.path(&section.path),
        Some(title) if all => title.clone(),
        Some(title) => elided(title, TITLE_CHARACTERS, 0),
    };
    let stays = section.stays_because.as_ref().map(|_| format!(" {}", formatter.say(words::context::cannot_move())));
    format!("{}{own}{}", "· ".repeat(section.depth), stays.unwrap_or_default())
}

fn paths(section: &Section, all: bool) -> String {
    match &section.paths[..] {
        [only] if !all => elided(only, 0, PATH_CHARACTERS),
        [first, rest @ ..] if !all => format!("{} +{}", elided(first, 0, PATH_CHARACTERS), rest.len()),
        paths => paths.join(" "),
    }
}

/// Lists each order once, under its file.
fn orders(page: &mut Page, sections: &[Section], formatter: &Formatter) {
    for file in sections.iter().filter(|section| section.depth == 0 && !section.orders.is_empty()) {
        let lines = file.orders.iter().map(|order| {
            let mark = Tone::Warn.on(if order.for_every_task { "!" } else { "" });
            StyledLine::from(Tone::Faint.on(order.line.to_string())).and(mark).and(&order.text)
        });
        page.item(Tone::Accent.on(formatter.path(&file.path)), lines);
    }
}
