//! A fix carries its whole file into a reply, a diff and the undo data. So a file with a secret gets none.

use ctxc_common::secrets;

use crate::json::node::JsonNode;
use crate::json::parse::parse_value;

/// Whether the text holds a secret, as opposed to a variable or a placeholder for one. It need not be strict JSON.
pub fn has_secret(text: &str) -> bool {
    secrets::is_in(text) || parse_value(text).is_some_and(|root| passes_on_a_key(&root))
}

/// Whether any `env` or `headers` holds a value that looks like a key, whatever its name.
fn passes_on_a_key(node: &JsonNode) -> bool {
    for member in node.members() {
        let has_key = match &*member.key {
            "env" | "headers" => {
                member.node.members().iter().filter_map(|entry| entry.node.as_str()).any(secrets::may_be_key)
            }
            _ => passes_on_a_key(&member.node),
        };
        if has_key {
            return true;
        }
    }
    node.as_list().unwrap_or_default().iter().any(passes_on_a_key)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key is made here, so that no file of this repository holds what looks like a credential.
    fn random_key(length: usize) -> String {
        let alphabet = b"Q7zX2kV9wJ4qH8vB3nM6rT5yK1";
        (0..length).map(|at| char::from(alphabet[(at * 7 + at / 26) % 26])).collect()
    }

    #[test]
    fn a_secret_is_told_from_what_stands_for_one() {
        let secrets = [
            r#"{"env": {"SHOP_TOKEN": "hunter22"}}"#.to_owned(),
            r#"{"headers": {"Authorization": "Bearer hunter22"}, }"#.to_owned(),
            r#"{"args": ["--api-key", "hunter22"]}"#.to_owned(),
            r#"{"args": ["postgres://shop:pw@db/shop"]}"#.to_owned(),
            r#"{"url": "https://shop.test/mcp?key=hunter22"}"#.to_owned(),
            format!(r#"{{"s": {{"env": {{"SHOP": "{}"}}}}}}"#, random_key(24)),
        ];
        assert_eq!(secrets.iter().find(|text| !has_secret(text)), None);
        let harmless = r#"{"$schema": "https://shop.test/a.json", "apiKeyHelper": "./key.sh",
            "env": {"SHOP_TOKEN": "${SHOP_TOKEN}", "API_KEY": "your-key-here", "MAX_TOKENS": "32000", "MODE": "test"},
            "headers": {"Authorization": "Bearer ${TOKEN}"}, "deny": ["Read(secrets/**)", "Bash(gh auth:*)"]}"#;
        assert!(!has_secret(harmless));
    }
}
