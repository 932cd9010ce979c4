//! Turns the gitleaks rules that `secrets_scanner` ships into a table. Its own engine compiles them all
//! at its start, which no prompt can wait for.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde::Deserialize;

/// These find what is public, or were converted from another scanner without the checks that they rely on.
const PUBLIC_ENDINGS: [&str; 5] = ["-id", "-pub-key", "-public-key", "-pub-api-key", "-browser-api-token"];
const CONVERTED: &str = "kingfisher.";
/// What gitleaks demands after most keys in source code. In prose and in a permission rule, punctuation can follow too.
const END_IN_CODE: &str = r#"(?:[\x60'"\s;]|\\[nr]|$)"#;
const END_IN_TEXT: &str = r"(?:[^\w-]|$)";

#[derive(Deserialize)]
struct Rules {
    rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    id: String,
    regex: String,
    keywords: Vec<String>,
    entropy: f64,
    secret_group: Option<usize>,
    /// Set if it is only for files of some type.
    path: Option<String>,
    allowlists: Vec<Allowlist>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Allowlist {
    regexes: Vec<String>,
    regex_target: Option<String>,
    stopwords: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    Ok(fs::write(out_dir.join("credentials.rs"), list()?)?)
}

fn list() -> Result<String, toml::de::Error> {
    let Rules { rules } = toml::from_str(secrets_scanner::rules::BUNDLED_RULES)?;
    let is_wanted = |Rule { id, path, .. }: &&Rule| {
        path.is_none() && !id.starts_with(CONVERTED) && !PUBLIC_ENDINGS.iter().any(|ending| id.ends_with(ending))
    };
    Ok(format!("[{}]", rules.iter().filter(is_wanted).map(as_pattern).collect::<String>()))
}

fn as_pattern(Rule { id, regex, keywords, entropy, secret_group, allowlists, .. }: &Rule) -> String {
    let allowed = |target: Option<&str>| -> Vec<_> {
        allowlists.iter().filter(|list| list.regex_target.as_deref() == target).flat_map(|list| &list.regexes).collect()
    };
    let (allowed_secrets, allowed_matches) = (allowed(None), allowed(Some("match")));
    let stopwords = allowlists.iter().flat_map(|list| list.stopwords.clone()).collect::<Vec<_>>().join(" ");
    // The generic pattern would take the start of any expression for a key.
    let regex = if id.starts_with("generic-") { regex.clone() } else { regex.replace(END_IN_CODE, END_IN_TEXT) };
    let keywords: Vec<_> = keywords.iter().map(|keyword| keyword.to_lowercase()).collect();
    format!(
        "Pattern {{ kind: {id:?}, regex: {regex:?}, keywords: &{keywords:?}, min_entropy: {entropy:?}, \
        secret_group: {secret_group:?}, allowed_secrets: &{allowed_secrets:?}, allowed_matches: &{allowed_matches:?}, \
        stopwords: {stopwords:?} }},"
    )
}
