//! `ctxc` with no command.

use crate::report::FLAWED;
use crate::sandbox::{SMALL, Sandbox, succeeded};
use crate::transcript::Transcript;

fn next_step(sandbox: &Sandbox) -> String {
    let screen = sandbox.run(&[]);
    let (_, next) = screen.split_once("\nNext ").unwrap();
    next.lines().nth(1).unwrap().to_owned()
}

#[test]
fn it_says_what_is_broken_what_it_costs_what_is_unused_and_what_to_do() {
    let sandbox = Sandbox::new(FLAWED);
    for session in 0..10 {
        let skills = ["- triage: Sorts bugs such as"];
        Transcript::new(&sandbox, &format!("s{session}")).opening(&[], &skills).reply().save(&sandbox);
    }
    insta::assert_snapshot!("flawed", sandbox.portable(&sandbox.run(&[])));
}

#[test]
fn the_next_step_leads_on_until_nothing_is_left() {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\n# Shop\nSee @gone.md\n");
    assert!(next_step(&sandbox).starts_with("Run `ctxc report`. It says how to fix"), "optimize has no fix for that");
    sandbox.write("project/manual/gone.md", "Prices are in cents.\n");
    assert!(next_step(&sandbox).starts_with("Run `ctxc optimize`"));
    sandbox.write("project/CLAUDE.md", "# Shop\nRun the tests.\n");
    assert!(next_step(&sandbox).starts_with("Run `ctxc setup claude --hook`"));
    sandbox.run(&["setup", "claude", "--hook", "--yes"]);
    assert_eq!(next_step(&sandbox), "Nothing to fix.");
}

#[test]
fn what_is_broken_in_a_package_is_named_though_the_launch_does_not_count_it() {
    let screen = Sandbox::new(&format!("{SMALL}//- project/web/CLAUDE.md\n@docs/gone.md\n")).run(&[]);
    assert!(screen.contains("web/CLAUDE.md") && screen.contains("leaves out 1 in the folders below"), "{screen}");
}

#[test]
fn in_a_subfolder_it_says_which_project_it_chose() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- project/src/cart/total.rs\n"));
    let below = |arguments: &[&str]| {
        sandbox.portable(&succeeded(sandbox.ctxc(arguments).current_dir(sandbox.path("project/src/cart"))))
    };
    for arguments in [&[][..], &["status"], &["optimize"]] {
        assert!(below(arguments).contains("/project is the nearest project above src/cart."), "{arguments:?}");
        assert!(!sandbox.run(arguments).contains("nearest"));
    }
    assert!(!below(&["status", "."]).contains("nearest") && below(&["optimize", "--json"]).starts_with('{'));
}

#[test]
fn it_takes_the_flags_of_an_answer() {
    let sandbox = Sandbox::new(crate::sandbox::SMALL);
    let japanese = sandbox.run(&["--lang", "ja", "--no-daemon", "--model", "claude-haiku-4-5"]);
    assert!(japanese.contains("トークン") && japanese.contains("claude-haiku-4-5"), "{japanese}");
    assert_eq!(sandbox.json(&["daemon", "status"])["running"], false);
}
