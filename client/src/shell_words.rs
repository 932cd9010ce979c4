//! Command lines that mean the same to a POSIX shell and to PowerShell. Claude Code runs the status
//! line through Git Bash on Windows if that is installed, and through PowerShell if not.

fn is_bare(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '/' | ':' | '.' | '_' | '-')
}

/// PowerShell takes the typographic ones for quotes too.
fn is_single_quote(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’' | '‚' | '‛')
}

/// The two escape a quote differently, but both join quoted pieces into one word.
fn pieces(text: &str) -> String {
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

/// For an absolute path. Its start stays bare: to PowerShell, a line that starts with a quote is a
/// string to print.
pub fn program(path: &str) -> String {
    let Some(first_special) = path.find(|c| !is_bare(c)) else {
        return path.to_owned();
    };
    let (bare, rest) = path.split_at(path[..first_special].rfind('/').map_or(0, |slash| slash + 1));
    format!("{bare}{}", pieces(rest))
}

/// With `=` where the value is in pieces, which PowerShell joins only after a bare start.
pub fn option(name: &str, value: &str) -> String {
    let separator = if value.contains(is_single_quote) { '=' } else { ' ' };
    format!("{name}{separator}{}", pieces(value))
}

/// The words, if the line is one plain command that a shell would neither expand nor split up.
pub fn plain_command(line: &str) -> Option<Vec<String>> {
    let (mut quote, mut characters) = (None, line.trim().chars());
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
