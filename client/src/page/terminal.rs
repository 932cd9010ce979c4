use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use super::build_log::defused;
use super::wrap::{self, GUTTER};
use super::{Block, Item, Line, Page, Span, Table, Tone};

fn is_dangerous(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || reorders_text
}

/// On one line, with nothing that a terminal would obey.
pub fn inert(text: &str) -> String {
    text.replace("\r\n", " ").replace(['\n', '\t'], " ").replace(is_dangerous, "\u{fffd}")
}

/// The same, keeping line ends and tabs.
pub fn inert_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c| is_dangerous(c) && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

impl Tone {
    pub fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warn => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Accent => AnsiColor::Cyan.on_default(),
        }
    }
}

fn painted(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

fn wrapped(line: &Line, width: usize, [first, rest]: [&'static str; 2], bold: bool) -> String {
    let text = line
        .joined(|span| painted(&inert(&span.text), if bold { span.tone.style().bold() } else { span.tone.style() }));
    let lines = wrap::lines(&text, width.saturating_sub(rest.len()));
    format!("{first}{}\n", lines.join(&format!("\n{rest}")))
}

pub fn render(page: &Page, width: usize) -> String {
    let mut out = String::new();
    let mut previous = None;
    for block in page.blocks.iter().filter(|block| !matches!(block, Block::Figure(_))) {
        let needs_gap = match (previous, block) {
            (None, _) => false,
            (Some(&Block::Heading(above, _)), Block::Heading(level, _)) => above == 1 || above >= *level,
            (_, Block::Heading(..)) | (Some(Block::Table(_)), Block::Table(_) | Block::Text(_)) => true,
            _ => false,
        };
        out += if needs_gap { "\n" } else { "" };
        out += &match block {
            Block::Heading(2, line) => ruled(wrapped(line, width, ["", ""], true), width),
            Block::Heading(_, line) => wrapped(line, width, ["", ""], true),
            Block::Text(line) => wrapped(line, width, ["", ""], false),
            Block::Item(Item { lead, details }) => {
                let details = details.iter().map(|detail| wrapped(detail, width, ["    ", "    "], false));
                wrapped(lead, width, ["  • ", "    "], false) + &details.collect::<String>()
            }
            Block::Table(table) => tabulated(table, width),
            Block::Code(text) => inert_lines(text.trim_end()) + "\n",
            Block::Diff(text) => {
                inert_lines(text).lines().map(|line| painted(line, diff_tone(line).style()) + "\n").collect()
            }
            Block::Figure(_) => String::new(),
        };
        previous = Some(block);
    }
    // Last, since wrapping decides what starts a line.
    defused(&out)
}

fn ruled(heading: String, width: usize) -> String {
    let heading = heading.trim_end();
    match width.min(100).checked_sub(display_width(heading) + 1) {
        Some(length @ 1..) => format!("{heading} {}\n", painted(&"─".repeat(length), Tone::Faint.style())),
        _ => format!("{heading}\n"),
    }
}

fn diff_tone(line: &str) -> Tone {
    match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', b' ', ..] | [b'@', ..] => Tone::Faint,
        [b'+', ..] => Tone::Good,
        [b'-', ..] => Tone::Bad,
        _ => Tone::Plain,
    }
}

fn tabulated(table: &Table, width: usize) -> String {
    let header: Vec<_> = table.header.iter().map(|title| Tone::Faint.on(title)).collect();
    let clean = |row: &Vec<Span>| row.iter().map(|cell| cell.tone.on(inert(&cell.text))).collect::<Vec<_>>();
    let rows: Vec<_> =
        [&header].into_iter().filter(|header| !header.is_empty()).chain(&table.rows).map(clean).collect();
    let widths = wrap::column_widths(&rows, table.alignment.len(), width);
    let mut out = String::new();
    for row in &rows {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, &width)| wrap::lines(&cell.text, width)).collect();
        for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for (column, lines) in cells.iter().enumerate().filter(|(column, _)| widths[*column] > 0) {
                let text = lines.get(index).map_or("", |text| text);
                let padding = " ".repeat(widths[column].saturating_sub(display_width(text)));
                let text = if text.is_empty() { String::new() } else { painted(text, row[column].tone.style()) };
                line += &" ".repeat(GUTTER);
                line += &if table.is_right(column) { padding + &text } else { text + &padding };
            }
            out = out + line.trim_end() + "\n";
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::row;

    #[test]
    fn wide_characters_line_up_and_long_cells_wrap() {
        let mut table = Table::new("lr");
        row!(table, "품질", "1");
        row!(table, "one two three", "22");
        assert_eq!(render(Page::default().table(table), 15), "  품질        1\n  one two    22\n  three\n");
    }

    #[test]
    fn escape_codes_are_shown_not_obeyed() {
        assert_eq!(render(Page::default().text("a\x1b[2Jb\u{202e}\rc\nd"), 80), "a\u{fffd}[2Jb\u{fffd}\u{fffd}c d\n");
    }
}
