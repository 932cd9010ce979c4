//! Masks what may be a secret in a shell command.
//!
//! It goes by place and shape rather than by known prefixes: masking too much only makes a name harder to read.

use regex::Captures;

use crate::pattern::{Pattern, pattern};

pub(super) const MASK: &str = "***";
/// From this length, a run of letters mixed with digits is taken for a key.
const KEY_LENGTH: usize = 12;
/// And from this one, any run of either.
const LONG_KEY_LENGTH: usize = 32;

pub(crate) fn masked(command: &str) -> String {
    // A webhook's path is its password, so an address keeps only its host.
    let address = pattern!(r#"(?<scheme>[a-zA-Z]+://)([^\s/'"]*@)?(?<host>[^\s/?#'"]*)(?<rest>[/?#][^\s'"]+)?"#);
    let mut command = address.replace_all(command, |found: &Captures| {
        let rest = found.name("rest").map(|_| format!("/{MASK}")).unwrap_or_default();
        format!("{}{}{rest}", &found["scheme"], &found["host"])
    });
    // Each has a pass of its own, since its lead can hold other secrets and can run to the command's end.
    if command.contains("-u") {
        let user = pattern!(r#"(?<lead>\b(curl|wget)\b[^|;&]*?\s-u\s*)(?<value>"[^"]*"|'[^']*'|[^\s'";&|]+)"#);
        command = with_values_masked(&command, user).into();
    }
    if command.contains("-p") {
        let password =
            pattern!(r#"(?<lead>\b(sshpass|mysql|login)\b[^|;&]*?\s-p\s*)(?<value>"[^"]*"|'[^']*'|[^\s'";&|]+)"#);
        command = with_values_masked(&command, password).into();
    }
    let introduced = pattern!(
        r"(?<lead>(?i-u:",
        r#"(authorization|cookie)\\?["']?:\s*((bearer|basic|token)\s+)?|bearer\s+"#,
        r#"|(token|secret|key|pass|password|passwd|pwd|auth|credentials?)\\?["']?\s*[:=]\s*\\?"#,
        r"|\s--?[a-z-]*(token|secret|key|pass|password|passwd|auth|user)\s+",
        r")|\b[A-Z][A-Z0-9_]*=)",
        r#"(?<value>"[^"]*"|'[^']*'|[^\s'";&|]+)"#,
    );
    let command = with_values_masked(&command, introduced);
    let word = pattern!(r"[A-Za-z0-9_+-]{12,}");
    word.replace_all(&command, |found: &Captures| {
        if found[0].split(['_', '-']).any(looks_random) { MASK.to_owned() } else { found[0].to_owned() }
    })
    .into_owned()
}

/// `pattern` has the groups `lead` and `value`.
fn with_values_masked(command: &str, pattern: &'static Pattern) -> String {
    let mask = |found: &Captures| {
        let is_stand_in = found["value"].trim_start_matches('"').starts_with('$') || &found["value"] == "*";
        let quote = found["value"].get(..1).filter(|first| ["\"", "'"].contains(first)).unwrap_or_default();
        if is_stand_in { found[0].to_owned() } else { format!("{}{quote}{MASK}{quote}", &found["lead"]) }
    };
    pattern.replace_all(command, mask).into_owned()
}

/// For a permission rule, which stays as well formed as it was.
pub(crate) fn masked_rule(rule: &str) -> String {
    let Some((call, after)) = rule.rsplit_once(')') else { return masked(rule) };
    format!("{}){}", masked(call), masked(after))
}

fn looks_random(run: &str) -> bool {
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    run.len() >= LONG_KEY_LENGTH || run.len() >= KEY_LENGTH && digits >= 2
}

#[cfg(test)]
mod tests {
    use super::masked;

    #[test]
    fn a_secret_is_masked_wherever_a_command_can_hold_one() {
        let cases = [
            ("PW=hunter ./a.sh", "PW=*** ./a.sh"),
            ("api_key='two words' ./a.sh", "api_key='***' ./a.sh"),
            ("notify --api-token hunter --quiet", "notify --api-token *** --quiet"),
            ("notify --password=hunter", "notify --password=***"),
            ("curl -H 'Authorization: Bearer hunter' x", "curl -H 'Authorization: Bearer ***' x"),
            (r#"curl -H "X-Api-Key: hunter" x"#, r#"curl -H "X-Api-Key: ***" x"#),
            (r#"curl -d '{"token": "hunter"}'"#, r#"curl -d '{"token": "***"}'"#),
            ("curl -s -u me:hunter x", "curl -s -u *** x"),
            ("curl -H 'X-Api-Key: hunter' -u me:hunter x", "curl -H 'X-Api-Key: ***' -u *** x"),
            ("login --token hunter -p hunter", "login --token *** -p ***"),
            ("sshpass -p hunter ssh x", "sshpass -p *** ssh x"),
            ("curl 'https://me:hunter@example.com/T0/hunter?k=v'", "curl 'https://example.com/***'"),
            ("send ghp_16C7e42F292c6912E7710c838347Ae178B4a now", "send *** now"),
            ("send 123e4567-e89b-12d3-a456-426614174000", "send ***"),
        ];
        for (command, expected) in cases {
            assert_eq!(masked(command), expected);
            assert_eq!(masked(expected), expected);
        }
    }

    #[test]
    fn a_long_command_is_not_searched_again_for_each_secret() {
        assert_eq!(masked(&"curl A=1 ".repeat(10_000)), "curl A=*** ".repeat(10_000));
    }

    #[test]
    fn an_ordinary_command_stays_as_it_is() {
        let commands = [
            r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/check-formatting-after-edit.sh"#,
            "python3 -u ${CLAUDE_PLUGIN_ROOT}/hooks/session_start_v2.py",
            "mkdir -p logs && jq -r '.tool_input.file_path' | xargs npx prettier --write",
            r#"TOKEN="$TOKEN" ./알림.sh"#,
        ];
        assert_eq!(commands.map(masked), commands);
    }
}
