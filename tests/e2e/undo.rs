//! `ctxc undo` takes back the run that it was named for, and opens nothing up.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Sandbox, succeeded};

const RULE: &str = "---\nglobs: src/**\n---\nTabs.\n";

fn with_package() -> Sandbox {
    Sandbox::new(&format!("//- project/.claude/rules/a.md\n{RULE}//- project/my pkg/.claude/rules/b.md\n{RULE}"))
}

fn are_fixed(sandbox: &Sandbox) -> [bool; 2] {
    ["project/.claude/rules/a.md", "project/my pkg/.claude/rules/b.md"].map(|file| sandbox.read(file) != RULE)
}

#[test]
fn the_command_that_a_run_names_takes_back_that_run_wherever_it_was_made_from() {
    for (folder, path) in [("project", "my pkg"), ("home", "../project/my pkg")] {
        let sandbox = with_package();
        sandbox.run(&["optimize", "--yes"]);
        let mut optimize = sandbox.ctxc(&["optimize", path, "--yes"]);
        let told = succeeded(optimize.current_dir(sandbox.path(folder)).env("COLUMNS", "500"));
        sandbox.write("project/.claude/rules/a.md", RULE);
        assert!(sandbox.run(&["optimize", "--yes"]).contains("`ctxc undo` takes"));
        let command = told.split('`').find(|part| part.starts_with("ctxc undo")).unwrap();
        succeeded(sandbox.program("sh").args(["-c", &format!("{command} --yes")]).current_dir(sandbox.path(folder)));
        assert_eq!(are_fixed(&sandbox), [true, false], "{command}");
    }
}

#[test]
fn with_no_path_it_takes_back_the_latest_run_here_or_below() {
    let sandbox = with_package();
    sandbox.run(&["optimize", "--yes"]);
    sandbox.run(&["optimize", "my pkg", "--yes"]);
    assert!(sandbox.run(&["undo", "--yes"]).contains("in my pkg"));
    assert_eq!(are_fixed(&sandbox), [true, false]);
    sandbox.run(&["undo", "--yes"]);
    assert_eq!(are_fixed(&sandbox), [false, false]);
}

#[test]
fn a_file_that_was_made_private_since_stays_so_even_if_it_had_moved() {
    let sandbox = Sandbox::new(&format!(
        "//- project/.claude/rules/a.md\n{RULE}//- project/.claude/skills/notes.md\n---\ndescription: Notes.\n---\n"
    ));
    sandbox.run(&["optimize", "--yes"]);
    for file in ["rules/a.md", "skills/notes/SKILL.md"] {
        fs::set_permissions(sandbox.path("project/.claude").join(file), Permissions::from_mode(0o600)).unwrap();
    }
    sandbox.run(&["undo", "--yes"]);
    assert_eq!(sandbox.read("project/.claude/rules/a.md"), RULE);
    for file in ["rules/a.md", "skills/notes.md"] {
        assert_eq!(sandbox.path("project/.claude").join(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
