use super::terminal::{inert, inert_lines};
use super::{Block, Item, Line, Page, Span, Table, Tone, code_runs};

pub fn render(page: &Page) -> String {
    let mut out = String::new();
    let mut in_list = false;
    for block in &page.blocks {
        let text = match block {
            Block::Heading(level, title) => format!("{} {}\n", "#".repeat((*level).into()), line(title)),
            Block::Text(text) => line(text) + "\n",
            Block::Item(Item { lead, details }) => {
                format!("- {}\n", [lead].into_iter().chain(details).map(line).collect::<Vec<_>>().join("\\\n  "))
            }
            Block::Table(table) => tabulated(table),
            Block::Code(text) => fenced("", text),
            Block::Diff(text) => fenced("diff", text),
            Block::Figure(_) => continue,
        };
        let continues_list = std::mem::replace(&mut in_list, matches!(block, Block::Item(_))) && in_list;
        out += if out.is_empty() || continues_list { "" } else { "\n" };
        out += &text;
    }
    out
}

fn line(line: &Line) -> String {
    let text = line.joined(span);
    let text = text.trim_start();
    // What would start a list is escaped only there, to keep the source readable.
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let markers: &[&str] = if digits > 0 { &[". ", ") "] } else { &["- ", "+ ", "--", "="] };
    if markers.iter().any(|marker| text[digits..].starts_with(marker)) {
        format!("{}\\{}", &text[..digits], &text[digits..])
    } else {
        text.to_owned()
    }
}

fn span(span: &Span) -> String {
    let text = inert(&span.text);
    let text = text.trim();
    match span.tone {
        _ if text.is_empty() => String::new(),
        Tone::Accent if !text.contains(['`', '|']) => format!("`{text}`"),
        Tone::Strong => format!("**{}**", escaped(text)),
        _ => escaped(text),
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| r"\`*_[]<>|#&~$".contains(c).then_some('\\').into_iter().chain([c]);
    let run = |(run, is_code): (&str, bool)| {
        if is_code && !run.contains('|') { format!("`{run}`") } else { run.chars().flat_map(escape).collect() }
    };
    code_runs(text).into_iter().map(run).collect()
}

fn tabulated(table: &Table) -> String {
    let columns = 0..table.alignment.len();
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let header =
        columns.clone().map(|column| table.header.get(column).map(|title| escaped(&inert(title))).unwrap_or_default());
    let rule = columns.map(|column| if table.is_right(column) { "--:" } else { "---" }.to_owned());
    let body = table.rows.iter().map(|cells| row(cells.iter().map(span).collect()));
    [row(header.collect()), row(rule.collect())].into_iter().chain(body).collect()
}

fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", inert_lines(text.trim_end()))
}
