//! A shell line as words and the signs between them, as far as it can be read without running anything.

use ctxc_common::pattern;

/// A word whose only unknown part is a variable at its start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    /// The variable as written: `~`, `$HOME`, `${CLAUDE_PROJECT_DIR:-.}` or `$(pwd)`.
    pub variable: Option<String>,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Word(Word),
    /// `NAME=value`.
    Assignment,
    /// A word that only a shell could work out.
    Unknown,
    /// `;`, `&&`, `|`, `&` or a line end.
    Separator,
    Or,
    /// What follows can't be read.
    Stop,
}

impl Word {
    /// Reads a program or an argument that no shell sees. Returns `None` if it has a variable after its start.
    pub fn literal(text: &str) -> Option<Self> {
        let variable = if text.starts_with("~/") { Some("~") } else { variable_at(text) };
        let rest = &text[variable.map_or(0, str::len)..];
        if rest.contains(['$', '*', '\\', '%']) {
            return None;
        }
        Some(Self { variable: variable.map(str::to_owned), text: rest.to_owned() })
    }

    /// Returns the word's text if it has no variable.
    pub fn plain(&self) -> Option<&str> {
        if self.variable.is_none() { Some(&self.text) } else { None }
    }
}

fn variable_at(text: &str) -> Option<&str> {
    let variable = pattern!(r"^\$(?:[A-Za-z_][A-Za-z0-9_]*|\{[^{}]*\}|\([^()]*\))");
    variable.find(text).map(|found| found.as_str())
}

/// Splits the line into tokens, and leaves redirections out.
pub(super) fn tokens(line: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = line.trim();
    while !rest.is_empty() && tokens.last() != Some(&Token::Stop) {
        if rest.starts_with("<<") || rest.starts_with(['(', ')', '#']) {
            tokens.push(Token::Stop);
        } else if let Some(sign) = pattern!(r"^(?:[0-9]?[<>]|&>)[>&]?[ \t]*").find(rest) {
            rest = &rest[sign.end()..];
            if word(&mut rest) == Token::Stop {
                tokens.push(Token::Stop);
            }
        } else if let Some(sign) = pattern!(r"^(?:\|\||&&|[;&|\n])[ \t\r\n]*").find(rest) {
            tokens.push(if rest.starts_with("||") { Token::Or } else { Token::Separator });
            rest = &rest[sign.end()..];
        } else {
            let is_assignment = pattern!("^[A-Za-z_][A-Za-z0-9_]*=").is_match(rest);
            let token = word(&mut rest);
            tokens.push(if is_assignment && token != Token::Stop { Token::Assignment } else { token });
        }
        rest = rest.trim_start_matches([' ', '\t', '\r']);
    }
    tokens
}

/// Takes one word from the start of `rest`.
fn word(rest: &mut &str) -> Token {
    let mut word = Word::default();
    let mut quote = None;
    let mut is_known = true;
    if rest.starts_with("~/") {
        word.variable = Some("~".to_owned());
        *rest = &rest[1..];
    }
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match (quote, next) {
            (None, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')') => break,
            (Some(open), _) if next == open => quote = None,
            (None, '\'' | '"') => quote = Some(next),
            (Some('\''), _) => word.text.push(next),
            (_, '`') => return Token::Stop,
            (_, '$') => {
                let Some(variable) = variable_at(rest) else { return Token::Stop };
                is_known &= word == Word::default();
                word.variable = Some(variable.to_owned());
                length = variable.len();
            }
            (_, '\\') => {
                let escaped = rest[1..].chars().next().unwrap_or('\\');
                // A backslash before anything but a space may be part of a Windows path.
                is_known &= escaped == ' ' && quote.is_none();
                word.text.push(escaped);
                length = rest.len().min(1 + escaped.len_utf8());
            }
            (_, '*' | '%') | (None, '?' | '[' | '{' | '~') => is_known = false,
            _ => word.text.push(next),
        }
        *rest = &rest[length..];
    }
    match (quote, is_known) {
        (Some(_), _) => Token::Stop,
        (None, true) => Token::Word(word),
        (None, false) => Token::Unknown,
    }
}
