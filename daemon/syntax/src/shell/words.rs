//! A shell line as words and the signs between them, as far as it can be read without running anything.

use ctxc_common::pattern;

/// A word whose only unknown part is a variable at its start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    /// As written: `~`, `$HOME`, `${CLAUDE_PROJECT_DIR:-.}` or `$(pwd)`.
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
    Then,
    Or,
    /// What follows can't be read.
    Stop,
}

impl Word {
    /// For a program or an argument that no shell sees. `None` with a variable further on.
    pub fn literal(text: &str) -> Option<Self> {
        let variable = variable_at(text).or_else(|| text.starts_with("~/").then_some("~"));
        let rest = &text[variable.map_or(0, str::len)..];
        let word = Self { variable: variable.map(str::to_owned), text: rest.to_owned() };
        (!rest.contains(['$', '*', '\\', '%'])).then_some(word)
    }

    pub fn plain(&self) -> Option<&str> {
        self.variable.is_none().then_some(&self.text)
    }
}

fn variable_at(text: &str) -> Option<&str> {
    let variable = pattern!(r"^\$(?:[A-Za-z_][A-Za-z0-9_]*|\{[^{}]*\}|\([^()]*\))");
    variable.find(text).map(|found| found.as_str())
}

/// Redirections are left out.
pub(super) fn tokens(line: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), line.trim());
    while !rest.is_empty() && tokens.last() != Some(&Token::Stop) {
        if rest.starts_with("<<") || rest.starts_with(['(', ')', '#']) {
            tokens.push(Token::Stop);
        } else if let Some(sign) = pattern!(r"^(?:[0-9]?[<>]|&>)[>&]?[ \t]*").find(rest) {
            rest = &rest[sign.end()..];
            tokens.extend(Some(word(&mut rest)).filter(|target| *target == Token::Stop));
        } else if let Some(sign) = pattern!(r"^(?:\|\||&&|[;&|\n])[ \t\r\n]*").find(rest) {
            tokens.push(if rest.starts_with("||") { Token::Or } else { Token::Then });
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
    let (mut word, mut quote, mut is_known) = (Word::default(), None, true);
    if let Some(after) = rest.strip_prefix('~').filter(|after| after.starts_with('/')) {
        (word.variable, *rest) = (Some("~".to_owned()), after);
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
                (word.variable, length) = (Some(variable.to_owned()), variable.len());
            }
            (_, '\\') => {
                let escaped = rest[1..].chars().next().unwrap_or('\\');
                // Any other may be a Windows path.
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
