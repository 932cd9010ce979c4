//! What the search for packages leaves out, wherever git keeps its own files.

use ctxc_proto::context::Context;

use super::examples::{claude_md, file};
use super::{at_launch, never, window};
use crate::{Focus, Installed};

struct Checkout {
    root: &'static str,
    /// The folder that holds the `info/exclude` for this checkout.
    common_dir: &'static str,
    pointer_files: String,
}

impl Checkout {
    /// The checkout's folders `junk` and `kept` each have a skill, and `info/exclude` names the first.
    fn fixture(&self) -> String {
        let mut fixture = self.pointer_files.clone() + &file(&format!("{}/info/exclude", self.common_dir), "junk/\n");
        for dir in ["junk", "kept"] {
            let path = format!("{}/{dir}/.claude/skills/{dir}/SKILL.md", self.root);
            fixture += &file(&path, "---\ndescription: Does it.\n---\n");
        }
        fixture
    }
}

/// A main checkout, a linked worktree, a submodule, and a checkout with a separate git folder.
fn checkouts() -> Vec<Checkout> {
    let worktree = file("/w/.git", "gitdir: /p/.git/worktrees/w\n") + &file(".git/worktrees/w/commondir", "../..\n");
    let submodule = file("lib/.git", "gitdir: ../.git/modules/lib\n");
    vec![
        Checkout { root: "/p", common_dir: "/p/.git", pointer_files: String::new() },
        Checkout { root: "/w", common_dir: "/p/.git", pointer_files: worktree },
        Checkout { root: "/p/lib", common_dir: "/p/.git/modules/lib", pointer_files: submodule },
        Checkout { root: "/s", common_dir: "/store/s", pointer_files: file("/s/.git", "gitdir: /store/s\n") },
    ]
}

fn package_names(context: &Context) -> Vec<&str> {
    context.beyond_launch.packages.iter().filter_map(|package| package.path.file_name()).collect()
}

#[test]
fn an_excluded_folder_is_no_package() {
    for checkout in checkouts() {
        let context = window(checkout.root, &checkout.fixture(), Installed::default(), None);
        assert_eq!(package_names(&context), ["kept"], "{}", checkout.root);
    }
}

#[test]
fn a_read_in_an_excluded_folder_brings_no_skill() {
    for checkout in checkouts() {
        let path = format!("{}/junk/a.ts", checkout.root);
        let focus = Focus::File(path.as_str().into());
        let context = window(checkout.root, &checkout.fixture(), Installed::default(), Some(focus));
        assert_eq!(never(&context), ["junk: skills in a folder that git ignores are not found"], "{}", checkout.root);
    }
}

#[test]
fn what_a_package_manager_installed_is_no_package() {
    let installed = file(".venv/lib/a/CLAUDE.md", "A") + &file("node_modules/b/CLAUDE.md", "B");
    let context = at_launch(&(claude_md("Root") + &installed + &file("web/CLAUDE.md", "Web")));
    assert_eq!(package_names(&context), ["web"]);
}
