//! Scripts and documentation that ctxc prints about itself.

use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use ctxc_proto::language::Language;
use ctxc_proto::request;
use ctxc_proto::rule::RuleDoc;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::present;
use crate::cli::{Cli, Format, InitShell};
use crate::console;
use crate::link::DaemonLink;
use crate::page::{Page, PageTable, Tone, row};

pub fn init(shell: InitShell) -> Result<()> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'\\').remove(b':').remove(b'.').remove(b'-');
    let program = std::env::current_exe()?.to_string_lossy().into_owned();
    let (script, quoted) = match shell {
        InitShell::Bash => (include_str!("../shell/init.bash"), program.replace('\'', r"'\''")),
        InitShell::Zsh => (include_str!("../shell/init.zsh"), program.replace('\'', r"'\''")),
        InitShell::Fish => (include_str!("../shell/init.fish"), program.replace('\\', r"\\").replace('\'', r"\'")),
        InitShell::Powershell => {
            (include_str!("../shell/init.ps1"), utf8_percent_encode(&program, ESCAPED).to_string())
        }
    };
    console::print_raw(&script.replace("@CTXC@", &quoted)).map(drop)
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ctxc", &mut script);
    console::print_raw(&String::from_utf8_lossy(&script)).map(drop)
}

pub fn man(dir: &Path) -> Result<()> {
    let written = std::fs::create_dir_all(dir).and_then(|()| clap_mangen::generate_to(Cli::command(), dir));
    written.with_context(|| format!("cannot write into {}", dir.display()))
}

pub fn explain(name: Option<String>, format: Format) -> Result<()> {
    let is_index = name.is_none();
    let rules = DaemonLink::new(true)?.ask(&request::Rules { name })?;
    present(format, Language::En, &json!({ "rules": rules }), || {
        let mut page = Page::default();
        if is_index {
            let mut table = PageTable::new("lll").header(["Rule", "Kind", "Title"]);
            for rule in &rules {
                row!(table, Tone::Accent.on(rule.rule.as_str()), kind(rule), &rule.title);
            }
            page.heading(1, "Rules")
                .text("`ctxc explain RULE` shows one. `ctxc explain --format markdown` writes this page.")
                .table(table);
        }
        if is_index && format == Format::Text {
            return page;
        }
        for rule in &rules {
            page.heading(2, rule.rule.as_str()).text(Tone::Faint.on(format!(
                "{} ({}; at most {}).",
                rule.title,
                kind(rule),
                rule.severity
            )));
            for (label, text) in [("What:", &rule.what), ("Why:", &rule.why), ("Fix:", &rule.fix)] {
                page.item(Tone::Strong.on(label).and(text), []);
            }
        }
        page
    })
}

fn kind(rule: &RuleDoc) -> String {
    match rule.check {
        Some(id) => format!("check {id}"),
        None if rule.silent => "silent failure".to_owned(),
        None if rule.in_audit && rule.in_report => "audit and report".to_owned(),
        None if rule.in_audit => "audit".to_owned(),
        None => "advice".to_owned(),
    }
}
