//! The one detector of secrets.
//!
//! Nothing that is stored relies on it, since no detector knows every password. It masks what is shown.

pub mod credentials;
mod labelled;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

pub use self::labelled::is_stand_in;

const MASK: &str = "***";
/// From this length, a run of letters mixed with digits is taken for a key.
const KEY_LENGTH: usize = 12;
/// From this length, any run of letters or digits is.
const LONG_KEY_LENGTH: usize = 32;

/// Whether the text holds a credential of a known kind, or a value that is labelled as a secret.
pub fn is_in(text: &str) -> bool {
    !spans(text).is_empty()
}

/// Whether a value that is passed to a program or a server may be a key, whatever its name.
///
/// An address with a path counts, since a webhook's path is its password.
pub fn may_be_key(value: &str) -> bool {
    let has_path = value.split_once("://").is_some_and(|(_, rest)| rest.trim_end_matches('/').contains(['/', '?']));
    let has_random_run = value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        run.len() >= LONG_KEY_LENGTH || run.len() >= KEY_LENGTH && digits >= 2
    });
    (has_path || has_random_run) && !is_stand_in(value)
}

/// Returns the text with `***` for each secret. Every line stays on its number.
///
/// Whatever cuts a text must mask it first, because a part of a secret is no longer recognised.
pub fn masked(text: &str) -> Cow<'_, str> {
    let spans = spans(text);
    if spans.is_empty() {
        return text.into();
    }
    let mut shown = String::new();
    let mut done = 0;
    for span in spans {
        if span.start >= done {
            shown += &text[done..span.start];
            shown += MASK;
        }
        let hidden = &text[span.start.max(done)..span.end.max(done)];
        shown.extend(hidden.matches(['\r', '\n']));
        done = done.max(span.end);
    }
    (shown + &text[done..]).into()
}

/// Masks every string in the value, but for those that stand under `spared_key`.
pub fn mask_json(value: &mut Value, spared_key: Option<&str>) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(shown) = masked(text) {
                *text = shown;
            }
        }
        Value::Array(items) => {
            for item in items {
                mask_json(item, spared_key);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                if Some(key.as_str()) != spared_key {
                    mask_json(member, spared_key);
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Returns the spans of all secrets, in the order of the text. Spans can overlap.
fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = labelled::find(text);
    spans.extend(credentials::find(text).into_iter().map(|credential| credential.span));
    spans.sort_by_key(|span| span.start);
    spans
}

#[cfg(test)]
mod tests {
    use super::credentials::tests::random_key;
    use super::*;

    #[test]
    fn a_value_that_is_labelled_as_a_secret_is_masked() {
        let cases = [
            ("PW=hunter ./a.sh", "PW=*** ./a.sh"),
            ("api_key='two words' ./a.sh", "api_key='***' ./a.sh"),
            ("notify --api-token hunter --quiet", "notify --api-token *** --quiet"),
            ("`Bash(notify --password=hunter)`", "`Bash(notify --password=***)`"),
            (r#"["--api-key", "hunter"]"#, r#"["--api-key", "***"]"#),
            ("curl -H 'Authorization: Bearer hunter' x", "curl -H 'Authorization: Bearer ***' x"),
            (r#"curl -H "X-Api-Key: hunter" x"#, r#"curl -H "X-Api-Key: ***" x"#),
            (r#"curl -d '{"token": "hunter"}'"#, r#"curl -d '{"token": "***"}'"#),
            (r#""curl -d '{\"token\": \"hunter\"}'""#, r#""curl -d '{\"token\": \"***\"}'""#),
            ("password: hunter22", "password: ***"),
            ("MAPS_KEY=hunter22 ./a.sh", "MAPS_KEY=*** ./a.sh"),
            (r#"API_KEY = "hunter""#, r#"API_KEY = "***""#),
            ("**Password:** `hunter22`", "**Password:** `***`"),
            ("**Password**: hunter22", "**Password**: ***"),
            ("curl -H 'X-Api-Key: hunter' -su me:hunter x", "curl -H 'X-Api-Key: ***' -su me:*** x"),
            ("sshpass -p hunter ssh x", "sshpass -p *** ssh x"),
            ("mysqldump -uroot -phunter shop", "mysqldump -uroot -p*** shop"),
            ("psql postgres://me:pw@db/shop", "psql postgres://me:***@db/shop"),
            ("https://hooks.example.com/T0/hunter?k=v", "https://hooks.example.com/***"),
            ("https://example.com/api/webhooks/1/hunter", "https://example.com/api/webhooks/***"),
        ];
        for (text, expected) in cases {
            assert_eq!(masked(text), expected);
            assert_eq!(masked(expected), expected);
        }
    }

    #[test]
    fn ordinary_commands_and_prose_stay_as_they_are() {
        let texts = [
            r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/check-formatting-after-edit.sh"#,
            "python3 -u ${CLAUDE_PLUGIN_ROOT}/hooks/session_start_v2.py",
            r#"TOKEN="$TOKEN" MODE=production ./알림.sh"#,
            "docker run -u 1000:1000 --env-file .env shop",
            "Auth: JWT-based sessions. Pass the --token flag. Primary key: customer_id",
            "Authorization: handled by the gateway. See https://react.dev/hooks/state",
            "Always-on tokens: 123456, Bash(gh auth:*), mysql -p shop_database",
            "Primary key: uuid_v7. First pass: es2022. bypass=always, token = read_token(), Token: `GITHUB_TOKEN`",
            "fetch(url, { credentials: 'include' })",
            "WebFetch(https://docs.github.com/en/webhooks/about-webhooks)",
            r#"store --key "pattern-auth", t({ key: 'error.message' }), "event_key": "tool_failure""#,
        ];
        for text in texts {
            assert_eq!(masked(text), text);
        }
    }

    #[test]
    fn every_credential_is_masked_however_many_there_are_and_wherever_it_ends() {
        let token = format!("sk-ant-api03-{}AA", random_key(93));
        let text = format!("Bash(use {token}), or {token}. ").repeat(200);
        assert_eq!(masked(&text), "Bash(use ***), or ***. ".repeat(200));
    }

    #[test]
    fn a_secret_of_several_lines_leaves_its_line_ends() {
        let key = format!("a\r\n-----BEGIN PRIVATE KEY-----\r\n{}\r\n-----END PRIVATE KEY-----\r\nb", random_key(128));
        assert_eq!(masked(&key), "a\r\n***\r\n\r\n\r\nb");
    }
}
