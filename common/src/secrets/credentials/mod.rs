//! Finds credentials in text, by the patterns of gitleaks. It gives their kinds and places, never their values.

mod table;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::pattern;
use crate::pattern::OnDemand;

/// A run of letters and digits looks random once it changes this often between digits, capitals and small letters.
const MIN_CHANGES: usize = 4;
/// From this length, a run needs either a digit or enough changes. A shorter run needs both.
const LONG_RUN: usize = 20;
/// These patterns know a credential only by where it stands, so any other pattern names it better.
const GENERIC: [&str; 4] = ["generic-api-key", "curl-auth-header", "authorization-header", "password-in-url"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Credential {
    /// The name of the pattern that found the credential, such as `github-pat`.
    pub kind: String,
    pub span: Range<usize>,
}

struct CredentialPattern {
    kind: &'static str,
    regex: &'static str,
    /// The pattern is tried only on text that holds one of these lower-case words.
    keywords: &'static [&'static str],
    /// The least entropy of a secret, in bits for each character.
    min_entropy: f64,
    /// The group that holds the secret. The default is the first group that matches, or else the whole match.
    secret_group: Option<usize>,
    allowed_secrets: &'static [&'static str],
    allowed_matches: &'static [&'static str],
    /// A value that contains one of these space-separated words is no secret.
    stopwords: &'static str,
}

/// Patterns for the two places where MCP servers keep their credentials.
static OWN: [CredentialPattern; 2] = [
    own("authorization-header", r"(?i)\b(?:bearer|basic) +([\w.~+/=-]{20,})", &["bearer ", "basic "]),
    own("password-in-url", r"://[\w.~%-]+:([^\s@/$<{]{10,})@", &["://"]),
];

const fn own(kind: &'static str, regex: &'static str, keywords: &'static [&'static str]) -> CredentialPattern {
    CredentialPattern {
        kind,
        regex,
        keywords,
        min_entropy: 3.2,
        secret_group: None,
        allowed_secrets: &[],
        allowed_matches: &[],
        stopwords: "",
    }
}

/// All patterns, the generic ones last. Each is compiled when it is first needed, which for most is never.
static ALL: LazyLock<Vec<(&CredentialPattern, CompiledOnDemand)>> = LazyLock::new(|| {
    let mut all: Vec<_> = table::PATTERNS.iter().chain(&OWN).map(|pattern| (pattern, OnDemand::new())).collect();
    all.sort_by_key(|(pattern, _)| GENERIC.contains(&pattern.kind));
    all
});

type CompiledOnDemand = OnDemand<Option<CompiledPattern>>;

#[derive(Clone)]
struct CompiledPattern {
    regex: Regex,
    allowed_secrets: Vec<Regex>,
    allowed_matches: Vec<Regex>,
}

/// Returns the credentials in the order of the text.
pub fn find(text: &str) -> Vec<Credential> {
    let suspects = text.lines().filter(|line| has_random_run(line) || line.contains("PRIVATE KEY"));
    let suspects = suspects.collect::<Vec<_>>().join("\n").to_ascii_lowercase();
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut by_start = BTreeMap::<usize, Credential>::new();
    for (pattern, compiled) in
        ALL.iter().filter(|(pattern, _)| pattern.keywords.iter().any(|word| suspects.contains(word)))
    {
        let Some(compiled) = &*compiled.get(|| pattern.compile()) else { continue };
        for span in compiled.regex.captures_iter(text.as_bytes()).filter_map(|found| pattern.secret(compiled, &found)) {
            let last_before_end = by_start.range(..span.end).next_back();
            if last_before_end.is_none_or(|(_, known)| known.span.end <= span.start) {
                by_start.insert(span.start, Credential { kind: pattern.kind.to_owned(), span });
            }
        }
    }
    by_start.into_values().collect()
}

impl CredentialPattern {
    fn compile(&self) -> Option<CompiledPattern> {
        Some(CompiledPattern {
            regex: ascii_regex(self.regex)?,
            allowed_secrets: self.allowed_secrets.iter().copied().filter_map(ascii_regex).collect(),
            allowed_matches: self.allowed_matches.iter().copied().filter_map(ascii_regex).collect(),
        })
    }

    /// Returns the span of the secret in a match, unless the value is allowed, a sample, or not random enough.
    fn secret(&self, compiled: &CompiledPattern, found: &Captures) -> Option<Range<usize>> {
        let whole = found.get_match();
        let group = self.secret_group.and_then(|group| found.get(group));
        let secret = group.or_else(|| found.iter().skip(1).flatten().next()).unwrap_or(whole);
        let text = str::from_utf8(secret.as_bytes()).ok()?;
        let lower = text.to_ascii_lowercase();
        let is_allowed = compiled.allowed_secrets.iter().any(|allowed| allowed.is_match(secret.as_bytes()))
            || compiled.allowed_matches.iter().any(|allowed| allowed.is_match(whole.as_bytes()))
            || self.stopwords.split_whitespace().any(|word| lower.contains(word));
        let is_sample = pattern!(r"example|placeholder|redacted|your|xxxxx|\.\.\.|[<$]").is_match(&lower)
            || GENERIC.contains(&self.kind) && pattern!("abc123|123456|abcdef|dummy|sample|fake|test").is_match(&lower);
        let is_secret = !is_allowed && !is_sample && has_random_run(text) && entropy(text) >= self.min_entropy;
        if is_secret { Some(secret.range()) } else { None }
    }
}

/// The patterns are written for Go, where character classes are ASCII.
fn ascii_regex(source: &str) -> Option<Regex> {
    RegexBuilder::new(source).unicode(false).build().ok()
}

fn has_random_run(text: &str) -> bool {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(|run| run.len() >= 10 && looks_random(run))
}

fn looks_random(run: &[u8]) -> bool {
    let has_digit = run.iter().any(u8::is_ascii_digit);
    let changes_often = run.windows(2).filter(|pair| !is_same_class(pair[0], pair[1])).count() >= MIN_CHANGES;
    if run.len() >= LONG_RUN { has_digit || changes_often } else { has_digit && changes_often }
}

fn is_same_class(a: u8, b: u8) -> bool {
    a.is_ascii_digit() == b.is_ascii_digit() && a.is_ascii_uppercase() == b.is_ascii_uppercase()
}

fn entropy(text: &str) -> f64 {
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    let shares = bytes.chunk_by(|a, b| a == b).map(|same| same.len() as f64 / bytes.len() as f64);
    shares.map(|share| -share * libm::log2(share)).sum()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Made here, so that no file of this repository holds what looks like a credential.
    pub fn random_key(length: usize) -> String {
        "Q7zX2kV9wJ4qH8vB3nM6rT5yK1".chars().cycle().step_by(7).take(length).collect()
    }

    fn kinds(text: &str) -> Vec<String> {
        find(text).into_iter().map(|credential| credential.kind).collect()
    }

    #[test]
    fn every_pattern_compiles() {
        let failed: Vec<_> =
            ALL.iter().filter(|(pattern, _)| pattern.compile().is_none()).map(|(pattern, _)| pattern.kind).collect();
        assert!(ALL.len() > 150 && failed.is_empty(), "{failed:?}");
    }

    #[test]
    fn a_credential_is_found_once_under_its_best_name() {
        let cases = [
            (format!("GITHUB_TOKEN=ghp_{}", random_key(36)), "github-pat"),
            (format!("Log in with glpat-{}.", random_key(20)), "gitlab-pat"),
            (format!("key: sk-ant-api03-{}AA\r\n", random_key(93)), "anthropic-api-key"),
            (format!(r#""args": ["--api-key", "{}"]"#, random_key(30)), "generic-api-key"),
            (format!(r#""Authorization": "Bearer {}""#, random_key(30)), "authorization-header"),
            (format!("postgres://shop:{}@db.internal/shop", random_key(16)), "password-in-url"),
            (
                format!("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", random_key(128)),
                "private-key",
            ),
        ];
        for (text, kind) in cases {
            assert_eq!(kinds(&text), [kind], "{text}");
        }
    }

    #[test]
    fn samples_variables_and_hashes_are_none() {
        let texts = [
            format!("GITHUB_TOKEN=ghp_{}", "x".repeat(36)),
            format!("Pinned to commit {}.", "4f2a9c1e7b".repeat(4)),
            r#""API_KEY": "${SHOP_API_KEY}", "Authorization": "Bearer ${TOKEN}""#.to_owned(),
            "api_key = your-api-key-here-1a2b3c4d5e".to_owned(),
            "postgres://postgres:postgres@localhost:5432/shop".to_owned(),
            "authToken = getOAuth2AccessTokenFromStore".to_owned(),
        ];
        for text in texts {
            assert_eq!(kinds(&text), [""; 0], "{text}");
        }
    }
}
