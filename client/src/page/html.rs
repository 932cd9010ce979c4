use super::terminal::{inert, inert_lines};
use super::{Block, Item, Line, Page, Span, Table, Tone, code_runs};

const STYLE: &str = include_str!("style.css");

/// Safe in content and in a quoted attribute. It masks too, since a figure's text is in no span.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&inert(&ctxc_common::secrets::masked(text))).into_owned()
}

/// One file, with no script and nothing fetched.
pub fn render(page: &Page, language: &str) -> String {
    let title = page.blocks.iter().find_map(|block| match block {
        Block::Heading(_, title) => Some(title.joined(|span| escaped(&span.text))),
        _ => None,
    });
    let runs = page.blocks.chunk_by(|a, b| matches!((a, b), (Block::Item(_), Block::Item(_))));
    let body: String = runs
        .map(|run| match (&run[0], run.iter().map(block).collect::<String>()) {
            (Block::Item(_), items) => format!("<ul>\n{items}</ul>\n"),
            (_, other) => other,
        })
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        title.unwrap_or_default(),
    )
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(level, title) => format!("<h{level}>{}</h{level}>\n", line(title)),
        Block::Text(text) => format!("<p>{}</p>\n", line(text)),
        Block::Item(Item { lead, details }) => {
            format!("<li>{}</li>\n", [lead].into_iter().chain(details).map(line).collect::<Vec<_>>().join("<br>"))
        }
        Block::Table(table) => tabulated(table),
        Block::Code(text) | Block::Diff(text) => {
            format!("<pre>{}</pre>\n", html_escape::encode_text(&inert_lines(text)))
        }
        Block::Figure(html) => format!("<figure>{html}</figure>\n"),
    }
}

fn line(line: &Line) -> String {
    line.joined(span)
}

fn span(span: &Span) -> String {
    let run =
        |(run, is_code): (&str, bool)| if is_code { format!("<code>{}</code>", escaped(run)) } else { escaped(run) };
    let text: String = code_runs(&span.text).into_iter().map(run).collect();
    match span.tone {
        Tone::Plain => text,
        tone => format!("<span class=\"{}\">{text}</span>", format!("{tone:?}").to_lowercase()),
    }
}

fn tabulated(table: &Table) -> String {
    let row = |tag: &str, cells: Vec<String>| {
        let cell = |(column, text)| {
            format!("<{tag}{}>{text}</{tag}>", if table.is_right(column) { " class=\"right\"" } else { "" })
        };
        format!("<tr>{}</tr>\n", cells.into_iter().enumerate().map(cell).collect::<String>())
    };
    let header =
        (!table.header.is_empty()).then(|| row("th", table.header.iter().map(|title| escaped(title)).collect()));
    let rows = table.rows.iter().map(|cells| row("td", cells.iter().map(span).collect()));
    format!("<table>\n{}</table>\n", header.into_iter().chain(rows).collect::<String>())
}
