//! A field of frontmatter as a JSON value, so that one reader serves both.

use super::node::{JsonMember, JsonNode, JsonObject, NodeValue};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::positions::YamlNode;
use crate::yaml;

impl JsonNode {
    /// Returns a field's value, in which each part stands at its key, or at its start if it is an item of a list.
    pub fn from_frontmatter(frontmatter: &Frontmatter, name: &str) -> Option<Self> {
        let value = frontmatter.get(name)?;
        let field_start = frontmatter.key(name).map_or(0, |key| key.bytes.start);
        Some(member_node(value, name, frontmatter.positions(), field_start))
    }
}

/// Converts the value under `key` in `map`. A value with no position of its own, as inside an alias, takes `map_start`.
fn member_node(value: &yaml::Value, key: &str, map: Option<&YamlNode>, map_start: usize) -> JsonNode {
    match map.and_then(|map| map.entry(key)) {
        Some(entry) => to_node(value, Some(&entry.value), entry.key_start),
        None => to_node(value, None, map_start),
    }
}

fn to_node(value: &yaml::Value, positions: Option<&YamlNode>, start: usize) -> JsonNode {
    let value = match value {
        yaml::Value::Null => NodeValue::Null,
        yaml::Value::Literal(text) => text.parse().map_or_else(|_| NodeValue::Number(text.clone()), NodeValue::Bool),
        yaml::Value::String(text) => NodeValue::String(text.clone()),
        yaml::Value::List(items) => {
            let mut nodes = Vec::with_capacity(items.len());
            for (index, item) in items.iter().enumerate() {
                let item_positions = positions.and_then(|list| list.items().get(index));
                nodes.push(to_node(item, item_positions, item_positions.map_or(start, YamlNode::start)));
            }
            NodeValue::List(nodes)
        }
        yaml::Value::Map(entries) => {
            let mut members = Vec::with_capacity(entries.len());
            for (key, value) in entries {
                members.push(JsonMember::new(key, member_node(value, key, positions, start)));
            }
            NodeValue::Object(JsonObject::new(members))
        }
    };
    JsonNode { bytes: start..start, value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontmatter::edit::parsed;
    use crate::frontmatter::respell::Scalar;
    use crate::text::source::SourceText;

    #[test]
    fn each_value_knows_its_line() {
        let text = "---\nname: a\nhooks:\n  Stop:\n    - matcher: a\n      hooks: []\n    - hooks: []\n      matcher: b\n---\n";
        let source = SourceText::decode(text.as_bytes());
        let hooks = JsonNode::from_frontmatter(&Frontmatter::parse(&source), "hooks").unwrap();
        let event = hooks.get("Stop").unwrap();
        let line = |node: &JsonNode| source.line_at(node.bytes.start);
        let groups = event.one_or_many().iter().map(|group| (line(group), line(group.get("matcher").unwrap())));
        assert_eq!((line(&hooks), line(event), groups.collect()), (3, 4, vec![(5, 5), (7, 8)]));
    }

    #[test]
    fn a_field_without_a_line_of_its_own_is_read_too() {
        for text in ["---\nname: a\rhooks:\r  Stop: [a]\r---\r", "---\n{hooks: {Stop: [a]}}\n---\n"] {
            let hooks =
                JsonNode::from_frontmatter(&Frontmatter::parse(&SourceText::decode(text.as_bytes())), "hooks").unwrap();
            assert_eq!(hooks.to_value(), serde_json::json!({"Stop": ["a"]}), "{text:?}");
        }
    }

    /// In each, `‹` stands before the key of the last group's matcher, and `«…»` around its value.
    const MATCHERS: &[&str] = &[
        "hooks:\n  Stop:\n    # matcher: \"write\"\n    - ‹matcher: «\"edit\"» # matcher: \"edit\"\n",
        "hooks:\n  Stop:\n    - hooks:\n        - command: 'echo matcher: edit'\n      ‹matcher: «edit»  # Stop:\n",
        "hooks:\n  Stop:\n    - matcher: edit\n    - matcher: edit\n    - ‹matcher: «edit»\n",
        "hooks:\n  Stop:\n  - matcher: a\n    not_matcher: b\n    ‹matcher: «'it''s'» # '\n",
        "hooks:\n  Stop: [{matcher: edit}, {hooks: [], ‹matcher: «edit», if: a}]\n",
        "hooks:\n  Stop: [\n    {\"‹matcher\":«\"a\\\"b\"»}\n  ]\n",
        "hooks: {\n  Stop: [{'‹matcher': «edit»}]\n}\n",
        "{name: a, hooks: {Stop: [{‹matcher: «edit»}]}}\n",
        "name: 정리 # 설명😀\ndescription: |\n  整理する\nhooks:\n  Stop: # 끝\n    - 메모: \"字\"\n      ‹matcher: «編集»\n",
        "name: a\x1bb\nhooks:\n  Stop:\n    - matcher: a\n    - ‹matcher:\n        «two\n        lines»\n",
        // Claude Code repairs these.
        "description: Use when: it's 한 *x*  \nhooks:\n  Stop:\n    - ‹matcher: «edit»\n",
        "hooks:\n\tStop:\n\t\t- hooks: []\n\t\t\t‹matcher: «\"edit\"»\n",
        // saphyr-parser refuses the first field, and serde_yaml doesn't.
        "name: \"a\"#b\nhooks:\n  Stop:\n    - ‹matcher: «edit»\n",
        "name:\ta\nhooks:\n  Stop:\n    - ‹matcher: «edit»\n",
        "first: &first {matcher: a}\nhooks:\n  Stop:\n    - *first\n    - ‹matcher: «edit»\n",
    ];

    #[test]
    fn a_matcher_is_found_and_rewritten_however_it_is_written() {
        for yaml in MATCHERS {
            for line_end in ["\n", "\r\n", "\r"] {
                let marked = format!("---\n{}---\nmatcher: edit\n", yaml.replace('\n', line_end));
                let text = marked.replace(['‹', '«', '»'], "");
                let frontmatter = parsed(&text);
                let hooks = JsonNode::from_frontmatter(&frontmatter, "hooks").expect(&marked);
                let matcher = hooks.get("Stop").unwrap().one_or_many().last().unwrap().get("matcher").unwrap();
                assert_eq!(Some(matcher.bytes.start), marked.find('‹'), "{marked:?}");

                let scalar = Scalar::for_key_at(&frontmatter, matcher.bytes.start).expect(&marked);
                assert_eq!(Some(&*scalar.text), matcher.as_str(), "{marked:?}");
                let (before, rest) = marked.split_once('«').unwrap();
                let expected = [&before.replace('‹', ""), "\"Edit\"", rest.split_once('»').unwrap().1].concat();
                assert_eq!(scalar.replaced_by("Edit").applied_to(&text), expected);
            }
        }
    }

    #[test]
    fn a_block_or_a_shared_value_is_not_rewritten() {
        for value in ["|\n        edit", "&shared edit", "*name"] {
            let text = format!("---\nname: &name a\nhooks:\n  Stop:\n    - matcher: {value}\n---\n");
            assert!(Scalar::for_key_at(&parsed(&text), text.find("matcher").unwrap()).is_none(), "{value}");
        }
    }

    #[test]
    fn the_parts_of_an_alias_stand_at_the_alias() {
        let text = "---\nfirst: &first {matcher: a}\nhooks:\n  Stop:\n    - *first\n---\n";
        let hooks = JsonNode::from_frontmatter(&parsed(text), "hooks").unwrap();
        let matcher = hooks.get("Stop").unwrap().one_or_many()[0].get("matcher").unwrap();
        assert_eq!(Some(matcher.bytes.start), text.find("*first"));
    }

    /// Asserts that each key in the value is found where its name is written.
    fn assert_keys_are_in_place(node: &JsonNode, text: &str) {
        for (key, member) in node.entries() {
            assert!(text[member.bytes.start..].starts_with(key), "{key} in {text:?}");
            assert_keys_are_in_place(member, text);
        }
        for item in node.as_list().unwrap_or_default() {
            assert_keys_are_in_place(item, text);
        }
    }

    const VALID_HOOKS: &str = concat!(
        r"(x: (a: b|한 #|'字')\n)?hooks:\n",
        r#"(( ?# 한: a\r?\n)?  ("한"|a|b|字):( a| "a: b"| '한'''| \[a, \{b: 字\}\]| \|\n   b: a)?( # a: 😀)?\r?\n){1,5}"#,
    );
    const ANY_YAML: &str = r#"(hooks|paths):( |\n  )(a|한|: |- |\? |[\[\]{},'"\\#|>!%\t\r\x1b\u{85}\u{2028}\u{feff} ]|\n *|&a |\*a|---){0,12}"#;

    proptest::proptest! {
        #[test]
        fn keys_are_found_among_any_comments_and_values(yaml in VALID_HOOKS) {
            let text = format!("---\n{yaml}---\n");
            assert_keys_are_in_place(&JsonNode::from_frontmatter(&parsed(&text), "hooks").unwrap(), &text);
        }

        #[test]
        fn no_text_makes_the_search_for_positions_panic(yaml in ANY_YAML) {
            let text = format!("---\n{yaml}\n---\n");
            let frontmatter = parsed(&text);
            frontmatter.pattern_line("paths", "a");
            for offset in 0..text.len() {
                if let Some(scalar) = Scalar::for_key_at(&frontmatter, offset) {
                    scalar.replaced_by("b").applied_to(&text);
                }
            }
        }
    }
}
