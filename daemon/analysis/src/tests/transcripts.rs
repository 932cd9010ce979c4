//! No rows make the reader panic, and it doesn't matter where a reading stops.

use camino::Utf8Path;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{Counter, Digest, Opening, Session, Survey};

/// Each `?` stands for any of [`VALUES`].
const ROWS: &[&str] = &[
    r#"{"type":"assistant","timestamp":?,"message":{"id":?,"usage":{"input_tokens":?,"output_tokens":4294967295}}}"#,
    r#"{"type":"assistant","message":{"id":?,"usage":{"input_tokens":7},"content":[{"type":"tool_use","name":?}]}}"#,
    r#"{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Agent","input":{"subagent_type":?}}]}}"#,
    r#"{"type":"user","isSidechain":true,"agentId":?,"message":{"content":?}}"#,
    r#"{"type":"progress","parentToolUseID":?,"data":{"message":{"type":"assistant","message":{"usage":{}}}}}"#,
    r#"{"type":"system","subtype":"compact_boundary"}"#,
    r#"{"type":"system","subtype":"stop_hook_summary","hookInfos":[{"command":?,"durationMs":?}]}"#,
    r#"{"type":"attachment","attachment":{"type":"instructions","files":[{"path":?,"content":?}]}}"#,
    r#"{"type":"attachment","attachment":{"type":"skill_listing","content":?}}"#,
    r#"{"type":"attachment","attachment":{"type":"prompt_snapshot","systemPrompt":[?]}}"#,
    r#"{"type":"attachment","attachment":{"type":"prompt_snapshot","tools":[{"name":?,"schema":?}]}}"#,
    r#"{"type":"attachment","attachment":{"type":"deferred_tools_delta","addedNames":[?,?],"addedLines":[?]}}"#,
    r#"{"type":"attachment","attachment":{"type":"hook_success","command":?,"stdout":?},"rendered":?}"#,
    r#"{"type":"attachment","attachment":{"type":"hook_additional_context","content":[?]}}"#,
    r#"{"type":"attachment","attachment":{"type":"goal_status","condition":?}}"#,
    "{?",
];
const VALUES: &[&str] = &[
    r#""""#,
    r#""a""#,
    r#""\ud83d""#,
    r#""키=한␤""#,
    r#""mcp__a__""#,
    r#""- a: 한\n- \n- b (""#,
    r#""<command-name>/a</command-name>""#,
    r#""2026-03-01T12:00:00Z""#,
    r#""9999-01-01T00:00:00Z""#,
    r#""{\"hookSpecificOutput\":{\"additionalContext\":\"a\"}}""#,
    "4294967295",
    "-1e99",
    "null",
    "[{}]",
];

fn row() -> impl Strategy<Value = String> {
    let fill = |row: String, value: &&str| row.replacen('?', value, 1);
    (select(ROWS), [select(VALUES), select(VALUES), select(VALUES)])
        .prop_map(move |(row, values)| values.iter().fold(format!("{row}\n"), fill))
}

/// Stored and opened again between the readings, which end at `ends`.
fn digest_of(bytes: &[u8], ends: &[usize]) -> Vec<u8> {
    let mut stored = postcard::to_stdvec(&Digest::new(None)).unwrap();
    for &end in ends {
        let mut digest: Digest = postcard::from_bytes(&stored).unwrap();
        digest.read_on(&bytes[digest.offset() as usize..end], &Counter::default()).unwrap();
        stored = postcard::to_stdvec(&digest).unwrap();
    }
    stored
}

proptest! {
    #[test]
    fn reading_in_two_parts_is_like_reading_once(rows in prop::collection::vec(row(), 1..30), stop: Index) {
        let bytes = rows.concat().into_bytes();
        let at_once = digest_of(&bytes, &[bytes.len()]);
        prop_assert_eq!(&digest_of(&bytes, &[stop.index(bytes.len()), bytes.len()]), &at_once);

        let (digest, project) = (postcard::from_bytes(&at_once).unwrap(), Utf8Path::new("/p"));
        let session = |id| Session { id, project, checkout: project, digests: vec![&digest], unreadable_files: 0 };
        let [alone, with_copy] = [&[session("a")][..], &[session("a"), session("b")]]
            .map(|sessions| Survey::new(sessions, 0).finish().totals);
        prop_assert_eq!((alone.requests, alone.input_tokens), (with_copy.requests, with_copy.input_tokens));
        Opening::read(&bytes[..], &Counter::default()).unwrap();
    }
}
