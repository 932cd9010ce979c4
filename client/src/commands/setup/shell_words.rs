//! Command lines that mean the same to a POSIX shell and to PowerShell. Claude Code runs the status
//! line through Git Bash on Windows if that is installed, and through PowerShell if not.

use camino::Utf8Path;

fn is_bare(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '/' | ':' | '.' | '_' | '-')
}

/// PowerShell takes typographic single quotes for quotes too.
fn is_single_quote(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’' | '‚' | '‛')
}

/// Quotes the text as one word. The two shells escape a quote differently, but both join quoted pieces into one word.
fn quoted(text: &str) -> String {
    let mut word = String::from("'");
    for c in text.chars() {
        if is_single_quote(c) {
            word.extend(['\'', '"', c, '"', '\'']);
        } else {
            word.push(c);
        }
    }
    word + "'"
}

/// Quotes a program's absolute path. Its start stays bare: to PowerShell, a line that starts with a quote is a
/// string to print.
pub fn program(path: &str) -> String {
    let Some(first_special) = path.find(|c| !is_bare(c)) else {
        return path.to_owned();
    };
    let (bare, rest) = path.split_at(path[..first_special].rfind('/').map_or(0, |slash| slash + 1));
    format!("{bare}{}", quoted(rest))
}

/// Writes an option and its value. A value in several quoted pieces follows `=`, since PowerShell joins pieces
/// only after a bare start.
pub fn option(name: &str, value: &str) -> String {
    let separator = if value.contains(is_single_quote) { '=' } else { ' ' };
    format!("{name}{separator}{}", quoted(value))
}

/// Returns the flags, if the line runs that subcommand of ctxc and does nothing else.
pub fn ctxc_flags(line: &str, subcommand: &str) -> Option<Vec<String>> {
    let mut words = plain_command(line)?.into_iter();
    if Utf8Path::new(&words.next()?).file_stem() != Some("ctxc") || words.next()? != subcommand {
        return None;
    }
    Some(words.collect())
}

/// Whether that subcommand of ctxc is anywhere in the line.
pub fn mentions_ctxc(line: &str, subcommand: &str) -> bool {
    let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "exe"].contains(word)).collect();
    words.windows(2).any(|pair| pair == ["ctxc", subcommand])
}

/// Returns the words, if the line is one plain command that a shell would neither expand nor split up.
fn plain_command(line: &str) -> Option<Vec<String>> {
    let mut quote = None;
    let mut characters = line.trim().chars();
    while let Some(c) = characters.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = characters.next(),
            (_, '$' | '`') | (None, ';' | '&' | '|' | '<' | '>' | '(' | ')' | '#' | '\n') => return None,
            (None, '\'' | '"') => quote = Some(c),
            _ => {}
        }
    }
    shlex::split(line)
}
