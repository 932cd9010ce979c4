//! JSON with comments, or with a comma too many or too few, made strict.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::JsonDocument;
use crate::text::source::excerpt;
use crate::text::splice::{Splice, spliced};

const QUOTED_LENGTH: usize = 80;

pub struct Strict {
    pub text: String,
    /// Says which comments are gone, if any are.
    pub doubt: Option<String>,
}

/// Removes comments and corrects commas. Returns `None` if anything else is wrong with the text.
pub fn strict(text: &str) -> Option<Strict> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut splices = Vec::new();
    let mut comments = Vec::new();
    let mut last: Option<(Token, Range<usize>)> = None;
    while let Some(token) = scanner.scan().ok()? {
        let range = scanner.token_start()..scanner.token_end();
        if let Token::CommentLine(comment) | Token::CommentBlock(comment) = token {
            comments.push(comment.trim_matches(|c: char| c.is_whitespace() || c == '*'));
            let done = splices.last().map_or(0, |splice: &Splice| splice.range.end);
            let range = with_its_space(text, range);
            splices.push(Splice::new(range.start.max(done)..range.end, ""));
            continue;
        }
        match (last, &token) {
            (Some((Token::Comma, comma)), Token::CloseBrace | Token::CloseBracket) => {
                splices.push(Splice::new(comma, ""));
            }
            // Within one line, two values side by side are more likely one string with bare quotes in it.
            (Some((before, at)), Token::String(_) | Token::OpenBrace)
                if ends_value(&before) && text[at.end..range.start].contains('\n') =>
            {
                splices.push(Splice::new(at.end..at.end, ","));
            }
            _ => {}
        }
        last = Some((token, range));
    }
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let text = spliced(text, &splices);
    if !JsonDocument::parse(&text)?.root().is_object() {
        return None;
    }
    Some(Strict { text, doubt: deleted_comments_note(&comments) })
}

fn ends_value(token: &Token) -> bool {
    !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon)
}

/// Widens a comment to its whole lines if it has them to itself, and else by the space before it.
fn with_its_space(text: &str, comment: Range<usize>) -> Range<usize> {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let end = text[..comment.end].trim_end_matches('\r').len();
    let rest = text[end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
    let starts_line = before.is_empty() || before.ends_with('\n');
    match rest {
        Some(rest) if starts_line => before.len()..text.len() - rest.len(),
        _ => before.len()..end,
    }
}

fn deleted_comments_note(comments: &[&str]) -> Option<String> {
    let first = excerpt(comments.first()?.lines().next().unwrap_or_default(), QUOTED_LENGTH);
    Some(match comments.len() - 1 {
        0 => format!("JSON has no comments, so \"{first}\" is deleted."),
        more => format!("JSON has no comments, so \"{first}\" and {more} more are deleted."),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_commas_go_and_nothing_else_does() {
        let loose = "// Ours.\r\n{\r\n  /* a\r\n  b */\r\n  \"a\": [\"//,]\",] // why\r\n  \"b\": 1, /* c */ // d\r\n}";
        let Strict { text, doubt } = strict(loose).unwrap();
        assert_eq!(text, "{\r\n  \"a\": [\"//,]\"],\r\n  \"b\": 1\r\n}");
        assert_eq!(doubt.unwrap(), "JSON has no comments, so \"Ours.\" and 4 more are deleted.");
    }

    #[test]
    fn any_other_fault_is_left_to_a_person() {
        for text in ["{'a': 1}", "{a: 1}", r#"{"a": ["say " "hi"]}"#, "{\"a\": 1", "{}\n{}", "[1,]", "{\"a\": 1,,}"] {
            assert!(strict(text).is_none(), "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn whatever_comes_out_is_strict(text in r#"\{("a"|[:,1\[\]{} \n\r]|//é|/\*\*/){0,12}\}"#) {
            let is_strict = |made: Strict| serde_json::from_str::<serde_json::Value>(&made.text).is_ok();
            proptest::prop_assert!(strict(&text).is_none_or(is_strict));
        }
    }
}
