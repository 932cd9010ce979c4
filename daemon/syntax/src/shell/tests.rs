//! A script's path comes back as the shell would see it, however it is quoted and whatever stands around it.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Call, Runner, Word, calls, command_calls};

const GAPS: &[&str] = &[" ", "  ", "\t"];
const SEPARATORS: &[&str] = &[";", " ; ", "&&", " && ", "\n", "\r\n", " &&\n  ", " | "];
const RUNNERS: &[(&str, Runner)] = &[
    ("", Runner::Itself),
    ("A='b c' exec ", Runner::Itself),
    ("bash -e ", Runner::Shell),
    ("env python3 -u ", Runner::Interpreter),
];
const VARIABLES: &[Option<&str>] = &[None, Some("$HOME"), Some("${CLAUDE_PROJECT_DIR:-.}"), Some("$(pwd)")];
const ENDINGS: &[&str] = &["", "--fast", "2>&1", "> out.log", "'|| x'", "\"; ./b.sh\"", "*.md"];

/// A part of a word: as it is written, and as it is meant.
fn part() -> impl Strategy<Value = (String, String)> {
    prop_oneof![
        "[a-c0-9/._=#+한\u{3000}-]{1,4}".prop_map(|text| (text.clone(), text)),
        r#"[a $`\\"*?~;&|<>(){}#%\n한]{0,4}"#.prop_map(|text| (format!("'{text}'"), text)),
        r"[a '?~;&|<>(){}#\n한]{0,4}".prop_map(|text| (format!("\"{text}\""), text)),
        Just(("\\ ".to_owned(), " ".to_owned())),
    ]
}

/// A command, with the one call that it makes.
fn command() -> impl Strategy<Value = (String, Call)> {
    let parts = prop::collection::vec(part(), 0..4);
    (select(RUNNERS), select(VARIABLES), parts, select(GAPS), select(ENDINGS)).prop_map(
        |((program, runner), variable, parts, gap, ending)| {
            let (written, meant): (String, String) = parts.into_iter().unzip();
            let (start, folder) = variable.map_or((String::new(), "."), |variable| (format!("\"{variable}\""), ""));
            let script = Word { variable: variable.map(str::to_owned), text: format!("{folder}/{meant}.py") };
            let program = program.replace(' ', gap);
            (format!("{program}{start}{folder}/{written}.py{gap}{ending}"), Call { script, runner })
        },
    )
}

fn line() -> impl Strategy<Value = (String, Vec<Call>)> {
    (prop::collection::vec(command(), 1..4), select(SEPARATORS)).prop_map(|(commands, separator)| {
        let (written, made): (Vec<_>, _) = commands.into_iter().unzip();
        (written.join(separator), made)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_script_comes_back_as_it_was_meant((line, expected) in line()) {
        prop_assert_eq!(calls(&line), expected);
    }

    #[test]
    fn a_path_ends_where_shlex_ends_it(rest in r#"[a/ \t'"=\u{a0}\u{3000}한]{0,12}"#) {
        let line = format!("sh ./{rest} last");
        if let Some(words) = shlex::split(&line) {
            let script = Word { variable: None, text: words[1].clone() };
            prop_assert_eq!(calls(&line), [Call { script, runner: Runner::Shell }]);
        }
    }

    #[test]
    fn a_line_that_is_handed_to_a_shell_makes_the_same_calls((line, expected) in line()) {
        prop_assert_eq!(calls(&format!("sh -c '{}'", line.replace('\'', r#"'"'"'"#))), expected);
    }

    #[test]
    fn nothing_is_sure_after_a_test_or_before_a_fallback((line, _) in line()) {
        prop_assert_eq!(calls(&format!("[ -f a ] && {line}")), []);
        prop_assert_eq!(calls(&format!("{line} || ./other.sh")), []);
    }

    #[test]
    fn a_script_is_made_of_what_the_line_holds(line in r#"(\./|sh |[a-c ./~$(){}<>&|;'"\\`#=\n\r가]){0,24}"#) {
        for Call { script, .. } in calls(&line) {
            let mut rest = line.chars();
            let mut letters = script.variable.iter().flat_map(|variable| variable.chars()).chain(script.text.chars());
            prop_assert!(letters.all(|letter| rest.any(|written| written == letter)));
        }
    }
}

fn scripts(line: &str) -> Vec<String> {
    calls(line).into_iter().map(|Call { script, .. }| script.variable.unwrap_or_default() + &script.text).collect()
}

#[test]
fn scripts_that_are_sure_to_run() {
    let cases = [
        (r#""$CLAUDE_PROJECT_DIR"/a.sh --fast"#, "$CLAUDE_PROJECT_DIR/a.sh"),
        (r#"A=*** python3 -u "${CLAUDE_PROJECT_DIR:-.}/my tools/a.py" 2>&1"#, "${CLAUDE_PROJECT_DIR:-.}/my tools/a.py"),
        (r#"cd "$(git rev-parse --show-toplevel)" && bash -e a.sh"#, "$(git rev-parse --show-toplevel)/a.sh"),
        ("cat | uv run --script ~/a.py > /dev/null || true", "~/a.py"),
        ("bash -c 'cd web && npx tsx a.ts'", "web/a.ts"),
        ("node 검사.js \"$(date)\" $1", "검사.js"),
    ];
    for (line, script) in cases {
        assert_eq!(scripts(line), [script], "{line}");
    }
    assert_eq!(scripts("./a.sh; ./b.sh"), ["./a.sh", "./b.sh"]);
}

#[test]
fn no_number_of_words_overflows_the_stack() {
    let [env, sh, flag, script] = ["env", "sh", "-e", "a.sh"].map(|text| Word::literal(text).unwrap());
    let words = [vec![&env; 50_000], vec![&sh], vec![&flag; 50_000], vec![&script]].concat();
    assert_eq!(command_calls(&words), [Call { script: script.clone(), runner: Runner::Shell }]);
}

#[test]
fn a_line_that_is_too_long_is_left_alone() {
    let after = |commands| scripts(&format!("{}./a.sh", "true;".repeat(commands)));
    assert_eq!([after(1000), after(200_000)], [vec!["./a.sh"], vec![]]);
}

#[test]
fn anything_less_sure_is_left_alone() {
    let lines = [
        "[ -x ./a.sh ] && ./a.sh",
        "test -f a.js && node a.js",
        "if [ -f a.sh ]; then ./a.sh; fi",
        "./a.sh || ./b.sh",
        "./a.sh || true; echo done",
        "npm run build && node dist/a.js",
        "chmod +x a.sh && ./a.sh",
        "cd $DIR/$SUB && ./a.sh",
        "python3 -m tools.a",
        "uv run --directory tools a.py",
        "npx @scope/tool",
        "./hooks/*.sh",
        r".claude\hooks\a.cmd",
        "echo 'unclosed ./a.sh",
        "cat <<EOF\n./a.sh\nEOF",
        "(./a.sh)",
    ];
    for line in lines {
        assert_eq!(scripts(line), [""; 0], "{line}");
    }
}
