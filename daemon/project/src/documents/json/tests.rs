//! However a JSON value is written, it is read as that value, and each part knows its own bytes.

use ctxc_syntax::json::{JsonNode, SyntaxCause, SyntaxError};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{Json, OnlyKeys, Schema};
use crate::documents::parsed;

const GAPS: &[&str] = &["", "", " ", "\t", "\n", "\r\n", "\r", "\n\n    "];
const NUMBERS: &[&str] = &["0", "-0", "-7", "0.01", "1.50", "1e3", "2E-2", "1e+2", "18446744073709551616"];
const TEXT: &str = r#"[a/*"\\,:{\]\x00\n\t\x7f\u{a0}\u{2028}\u{feff}한😀]{0,5}"#;
/// Most of these insertions are slips that a lenient parser lets pass.
const SLIPS: &[&str] = &[",", "//\n", "/**/", "'", "\"", "\\", "\n", "\u{a0}", "\u{c}", "+", "0", ".", "x", "}", " "];

struct Everything;

impl Schema for Everything {
    fn keeps(_: &[&str]) -> bool {
        true
    }
}

/// Generates a string as serde_json writes it, or all in escapes, as other programs do.
fn string() -> impl Strategy<Value = String> {
    let in_escapes = |text: &str| text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>();
    (TEXT, any::<bool>()).prop_map(move |(text, is_escaped)| {
        if is_escaped { format!("\"{}\"", in_escapes(&text)) } else { Value::from(text).to_string() }
    })
}

fn spaced(part: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (select(GAPS), part, select(GAPS)).prop_map(|(before, part, after)| format!("{before}{part}{after}"))
}

fn object(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let member = (spaced(string()), spaced(value)).prop_map(|(key, value)| format!("{key}:{value}"));
    prop::collection::vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(",")))
}

fn document() -> impl Strategy<Value = String> {
    let literal = prop_oneof![select(NUMBERS), select(&["null", "true", "false"][..])].prop_map(str::to_owned);
    let value = prop_oneof![literal, string()].prop_recursive(3, 12, 3, |inner| {
        let list = prop::collection::vec(spaced(inner.clone()), 0..4).prop_map(|all| format!("[{}]", all.join(",")));
        prop_oneof![list, object(inner)]
    });
    spaced(object(value))
}

fn each_node(node: &JsonNode, visit: &dyn Fn(&JsonNode)) {
    visit(node);
    let members = node.entries().into_iter().map(|(_, member)| member);
    members.chain(node.as_list().unwrap_or_default()).for_each(|part| each_node(part, visit));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_part_has_its_value_its_bytes_and_its_line(text in document(), bom in select(&["", "\u{feff}"][..])) {
        let json: Json<Everything> = parsed(format!("{bom}{text}").as_bytes());
        let root = json.root.as_ref().unwrap();
        prop_assert_eq!(&text[root.bytes.clone()], text.trim());
        each_node(root, &|node| {
            let written = &text[node.bytes.clone()];
            assert_eq!((serde_json::from_str::<Value>(written).unwrap(), written.trim()), (node.to_value(), written));
            assert_eq!(json.lines.line_at(node.bytes.start), text[..node.bytes.start].split('\n').count());
        });
    }

    #[test]
    fn a_slip_is_refused_unless_it_leaves_strict_json(text in document(), slip in select(SLIPS), at: Index) {
        // Unlike JavaScript, serde_json refuses a surrogate pair that the slip has split.
        let mut text = text.replace(r"\uD83D\uDE00", "");
        text.insert_str(text.floor_char_boundary(at.index(text.len() + 1)), slip);
        let json: Json<Everything> = parsed(text.as_bytes());
        prop_assert_eq!(json.root.ok().map(|root| root.to_value()), serde_json::from_str::<Value>(&text).ok());
    }

    #[test]
    fn any_escapes_are_read_as_utf16(units in prop::collection::vec(select(&[0x5c, 0x75, 0xd55c, 0xd83d, 0xde00][..]), 0..6)) {
        let escapes: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        let json: Json<Everything> = parsed(format!(r#"{{"a": "{escapes}"}}"#).as_bytes());
        prop_assert_eq!(json.get(&["a"]).unwrap().printed(), String::from_utf16_lossy(&units));
    }

    #[test]
    fn no_string_or_number_is_kept_unasked(text in document()) {
        let json: Json<OnlyKeys> = parsed(text.as_bytes());
        each_node(&json.root.unwrap(), &|node| assert_eq!((node.as_str(), node.as_number::<f64>()), (None, None)));
    }
}

struct OnlyNames;

impl Schema for OnlyNames {
    fn keeps(keys: &[&str]) -> bool {
        keys == ["people", "name"]
    }
}

fn parse(text: &str) -> Json<OnlyNames> {
    parsed(text.as_bytes())
}

#[test]
fn a_value_knows_its_bytes_and_the_last_duplicate_wins() {
    let text = "{\r\n\"people\": [{\"name\": \"a\",\r\n\"name\": \"\\uac00\"}]}";
    let json = parse(&format!("\u{feff}{text}"));
    let name = json.get(&["people"]).unwrap().one_or_many()[0].get("name").unwrap();
    assert_eq!((name.as_str(), &text[name.bytes.clone()]), (Some("가"), "\"\\uac00\""));
    assert_eq!(json.lines.line_at(name.bytes.start), 3);
}

#[test]
fn half_of_a_surrogate_pair_voids_nothing() {
    let json = parse(r#"{"people": {"name": "\ud83d \uDE00 \ud83d\ud83d\ude00 \\ud83d"}}"#);
    assert_eq!(json.get(&["people", "name"]).unwrap().as_str(), Some("\u{fffd} \u{fffd} \u{fffd}😀 \\ud83d"));
}

#[test]
fn what_the_schema_does_not_ask_for_is_not_kept() {
    let json = parse(r#"{"people": {"name": "shown", "token": "hidden", "pin": 987654}, "name": ["hidden"]}"#);
    let held = format!("{:?}", json.root);
    assert!(held.contains("shown") && !held.contains("hidden") && !held.contains("987654"), "{held}");
}

#[test]
fn anything_but_a_strict_object_is_an_error_with_its_line() {
    let deep = format!("\n{{\"a\": {}", "[".repeat(100_000));
    for text in ["{\n\"a\": 1,}", "{\n// note\n}", "{\n'a': 1}", "\n[]", &deep] {
        assert_eq!(parse(text).root.err(), Some(SyntaxError { line: 2, slip: SyntaxCause::Other }), "{text:.20}");
    }
    assert!(parse(" \n").root.is_ok());
}

#[test]
fn a_slip_that_is_hard_to_see_is_named() {
    let cases = [
        ("{\"한\": 1,\r\n\u{a0}\"a\": 1}", SyntaxCause::NotAscii('\u{a0}')),
        ("{\"한\": “b”}", SyntaxCause::NotAscii('“')),
        ("{\"a\": 1，\"b\": 2}", SyntaxCause::NotAscii('，')),
        ("\u{feff}\u{feff}{}", SyntaxCause::NotAscii('\u{feff}')),
        (r#"{"a": "C:\users"}"#, SyntaxCause::Backslash),
        (r#"{"a": "C:\문서"}"#, SyntaxCause::Backslash),
        ("{\"a\": \"한", SyntaxCause::Other),
    ];
    for (text, slip) in cases {
        assert_eq!(parse(text).root.unwrap_err().slip, slip, "{text}");
    }
    for bytes in [&b"\xff\xfe{\0}\0"[..], b"\xfe\xff\0{\0}", b"{\0}\0"] {
        assert_eq!(parsed::<Json<OnlyKeys>>(bytes).root.unwrap_err().slip, SyntaxCause::Utf16);
    }
}
