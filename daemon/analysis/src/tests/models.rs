//! The model, and the listing that its window allows. Each expectation was observed in Claude Code's own requests.

use std::time::{SystemTime, UNIX_EPOCH};

use super::examples::{file, skill};
use super::{at_launch, sent};

fn settings(text: &str) -> String {
    file("/home/.claude/settings.json", &format!("{{{text}}}"))
}

#[test]
fn settings_and_variables_choose_the_window_and_the_way_of_counting() {
    let cases = [
        (r#""model": "opus", "env": {"ANTHROPIC_MODEL": "claude-sonnet-4-5"}"#, 200_000, true),
        (r#""model": "opus", "env": {"ANTHROPIC_DEFAULT_MODEL": "claude-sonnet-4-5"}"#, 1_000_000, false),
        (r#""env": {"ANTHROPIC_DEFAULT_MODEL": "claude-sonnet-4-5"}"#, 200_000, true),
        (r#""model": "opusplan", "env": {"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-5"}"#, 200_000, true),
        (r#""env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-6"}"#, 1_000_000, true),
        (r#""model": "claude-opus-4-1""#, 1_000_000, false),
        (r#""model": "claude-opus-4-1", "env": {"CLAUDE_CODE_USE_VERTEX": "1"}"#, 200_000, true),
        (r#""model": "haiku", "env": {"CLAUDE_CODE_USE_BEDROCK": "1"}"#, 200_000, true),
        (r#""model": "us.anthropic.claude-opus-4-8""#, 1_000_000, false),
        (r#""model": "glm-4.7""#, 1_000_000, true),
        (r#""model": "glm-4.7", "env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": 400000}"#, 400_000, true),
        (r#""env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": 400000}"#, 1_000_000, false),
    ];
    for (text, window, is_estimated) in cases {
        let summary = at_launch(&settings(text)).summary;
        assert_eq!((summary.window, summary.estimated), (window, is_estimated), "{text}");
    }
}

/// Returns which of 30 skills with 300 characters each keep their description on an older model.
fn described(more_settings: &str, state: &str) -> Vec<String> {
    let skills: String =
        (10..40).map(|number| skill(&format!("s{number}"), &format!("description: {}", "d".repeat(300)), "")).collect();
    let model = settings(&format!(r#""model": "claude-sonnet-4-5"{more_settings}"#));
    let lines = sent(&(skills + &model + &file("/home/.claude.json", state)));
    lines.iter().filter_map(|line| Some(line.split_once(": ")?.0[2..].to_owned())).collect()
}

#[test]
fn bundled_skills_that_are_switched_off_give_their_room_back() {
    let switches = ["", r#", "skillOverrides": {"dataviz": "off"}"#, r#", "disableBundledSkills": true"#];
    assert_eq!(switches.map(|switch| described(switch, "").len()), [4, 9, 24]);
}

#[test]
fn the_skills_most_used_of_late_keep_their_descriptions() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis();
    let used = |(name, count, days): (&str, u32, u128)| {
        format!(r#""{name}": {{"usageCount": {count}, "lastUsedAt": {}}}"#, now - days * 86_400_000)
    };
    let usage = [("s30", 100, 0), ("s31", 190, 7), ("s32", 210, 7), ("s33", 900, 300), ("s34", 1100, 300)].map(used);
    assert_eq!(described("", &format!(r#"{{"skillUsage": {{{}}}}}"#, usage.join(","))), ["s30", "s31", "s32", "s34"]);
}
