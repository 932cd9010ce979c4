//! The name that a hook is stored under: its program, and a hash in the place of its arguments.
//!
//! Any argument can be a password, so none is kept. Today's files give the whole command again, by the same name.

use ctxc_common::{pattern, secrets};
use xxhash_rust::xxh3::xxh3_64;

/// The longest command that is read, in characters. Only a script written out as a hook's command comes near it.
const MAX_COMMAND: usize = 1000;
/// What a stored name has in the place of the arguments.
const REST: &str = "…";
/// What format 1 of the index has for a part of a command that looked like a secret.
const OLD_MASK: &str = "***";

/// Returns a name such as `curl … #5d41402a`, or only the program where the command is no more than that.
pub(super) fn stored_name(command: &str) -> String {
    let command = on_one_line(command);
    let program = program(&command);
    if program == command {
        return program;
    }
    format!("{} #{:08x}", with_rest(&program), xxh3_64(command.as_bytes()) as u32)
}

/// Converts a name in format 1 of the index, which is a whole command. The hash of a masked one would match nothing.
pub(super) fn migrated_name(old_name: &str) -> String {
    if old_name.contains(OLD_MASK) { without_hash(old_name) } else { stored_name(old_name) }
}

/// Returns the name that [`migrated_name`] gives to all masked commands with this command's program.
pub fn without_hash(command: &str) -> String {
    with_rest(&program(&on_one_line(command)))
}

fn with_rest(program: &str) -> String {
    format!("{program} {REST}").trim_start().to_owned()
}

/// Joins the command's words by single spaces. A transcript has a picture for each control character, such as ␤ for a
/// line end, and those part words too.
pub fn on_one_line(command: &str) -> String {
    let words: Vec<_> = command.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_COMMAND).collect()
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control() || ('\u{2400}'..='\u{2424}').contains(&c)
}

/// Returns the first word after any variables, or the domain of an address, or `""` where it takes a shell to tell.
fn program(command: &str) -> String {
    if let Some(address) = pattern!(r"^([A-Za-z]+://)(?:[^\s/]*@)?([^\s/?#]*)").captures(command) {
        // Some services give each webhook a secret subdomain.
        let domain = pattern!(r"[^.]+\.[A-Za-z][^.]*$").find(&address[2]).map_or(&address[2], |domain| domain.as_str());
        return [&address[1], domain].concat();
    }
    let first_word = pattern!(
        r#"^(?:[A-Za-z0-9_]+=(?:'[^']*'|"[^"`\\(]*"|[^\s'"`\\(;&|{])* )*"#,
        r"([^\s=;&|<>()`]+)(?:[\s;&|<>]|$)",
    );
    first_word.captures(command).map_or_else(String::new, |found| secrets::masked(&found[1]).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_program_is_kept() {
        let cases = [
            ("redis-cli -a hunter ping", "redis-cli"),
            ("PW=hunter B='hunter two' ./a.sh", "./a.sh"),
            (r#""$CLAUDE_PROJECT_DIR"/a.sh hunter"#, r#""$CLAUDE_PROJECT_DIR"/a.sh"#),
            ("echo␤hunter", "echo"),
            ("cat<<<hunter", "cat"),
            ("https://me:hunter@example.com/hunter?k=hunter", "https://example.com"),
            ("https://hunter.m.example.com/", "https://example.com"),
            ("http://127.0.0.1:8080/hunter", "http://127.0.0.1:8080"),
            ("PW=$(echo hunter two) a", ""),
            (r"PW=one\ hunter a", ""),
            ("PW=${X:-one hunter} a", ""),
            ("PW=hunter", ""),
        ];
        for (command, program) in cases {
            let name = stored_name(command);
            assert_eq!(name.split(REST).next().unwrap().trim_end(), program, "{command}");
            assert!(!name.contains("hunter"), "{name}");
        }
        assert_eq!(stored_name("./format"), "./format");
    }

    #[test]
    fn the_hash_tells_commands_apart_but_not_their_spacing() {
        assert_ne!(stored_name("node a.js"), stored_name("node b.js"));
        assert_eq!(stored_name("node \n a.js"), stored_name("node␤a.js"));
    }

    #[test]
    fn an_old_name_becomes_todays_unless_it_was_masked() {
        assert_eq!(migrated_name("node a.js"), stored_name("node a.js"));
        assert_eq!(migrated_name("PW=*** curl -u *** hunter"), without_hash("PW=a curl -u b:c hunter"));
    }
}
