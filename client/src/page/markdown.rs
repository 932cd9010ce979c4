use super::build_log::defused;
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
    defused(&out)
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
        Tone::Accent => written(&[(text, true)]),
        Tone::Strong => format!("**{}**", escaped(text)),
        _ => escaped(text),
    }
}

/// No escape keeps GitHub from making a mention or a link of a word. Only a code span does.
fn escaped(text: &str) -> String {
    let mut runs = Vec::new();
    for (run, is_code) in code_runs(text) {
        if is_code {
            runs.push((run, true));
            continue;
        }
        for word in run.split_inclusive(' ') {
            let (word, end) = word.split_at(word.trim_end_matches([' ', '.', ',', ';', ':']).len());
            runs.extend([(word, comes_alive(word)), (end, false)]);
        }
    }
    written(&runs)
}

/// As a mention, an address, or a reference to an issue or a commit.
fn comes_alive(word: &str) -> bool {
    const SHORTEST_COMMIT: usize = 7;
    let word = word.to_ascii_lowercase();
    let is_numbered = |mark: &str| word.split(mark).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_commit = |part: &str| part.len() >= SHORTEST_COMMIT && part.chars().all(|c| c.is_ascii_hexdigit());
    ["@", "://", "www."].iter().any(|mark| word.contains(mark))
        || is_numbered("#")
        || is_numbered("gh-")
        || word.split(|c: char| !c.is_ascii_alphanumeric()).any(is_commit)
}

/// Each run with whether it is code. A backtick would end a code span and a bar a table's cell, so
/// they stand between spans.
fn written(runs: &[(&str, bool)]) -> String {
    let (mut out, mut in_code) = (String::new(), false);
    for (c, is_code) in runs.iter().flat_map(|(run, is_code)| run.chars().map(|c| (c, *is_code))) {
        if in_code != (is_code && !matches!(c, '`' | '|')) {
            in_code = !in_code;
            out.push('`');
        }
        match c {
            _ if in_code => out.push(c),
            '`' => out += "&#96;",
            '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    if in_code {
        out.push('`');
    }
    out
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
