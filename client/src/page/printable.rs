//! Making text from users' files safe to print: no escape codes, and nothing that reorders text.

/// Returns the text on one line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", " ").replace(['\n', '\t'], " ").replace(is_dangerous, "\u{fffd}")
}

/// Returns the text with nothing that a terminal would obey, but with its line ends and tabs.
pub fn printable_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c| is_dangerous(c) && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

fn is_dangerous(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || reorders_text
}
