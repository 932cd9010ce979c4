//! `ctxc check`.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use ctxc_proto::report::{FailOn, Gate};
use ctxc_proto::request::{self, Environment};

use crate::cli::{CheckArgs, CheckFormat};
use crate::console;
use crate::link::DaemonLink;
use crate::page::{Page, markdown};
use crate::render::{self, Formatter, machine};

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    run(args).map_err(|error| match args.format {
        // The error quotes the repository, and may be posted along with the output.
        CheckFormat::Markdown => anyhow!("{}", markdown::render(Page::default().text(format!("{error:#}"))).trim_end()),
        _ => error,
    })
}

fn run(args: &CheckArgs) -> Result<ExitCode> {
    let link = DaemonLink::new(true)?;
    let mut query = args.query.query()?;
    query.launch.env = Environment::default();
    let mut gate = link.ask(&request::Check {
        query,
        base: args.base.clone(),
        min_score: args.min_score.map(usize::from),
        max_tokens: args.max_tokens,
        fail_on: args.fail_on.clone(),
        staged: args.staged,
    })?;
    let format = if args.query.json { CheckFormat::Json } else { args.format };
    if args.fail_on.contains(&FailOn::New) && format != CheckFormat::Json {
        gate.report.findings.retain(|finding| args.fail_on.iter().any(|kind| kind.covers(finding)));
    }

    match format {
        CheckFormat::Text => console::show(&page(&gate, args.all))?,
        CheckFormat::Json => console::print_json(&gate)?,
        CheckFormat::Markdown => _ = console::print_raw(&markdown::render(&page(&gate, args.all)))?,
        CheckFormat::Github => _ = console::print_raw(&machine::annotations(&gate))?,
        CheckFormat::Sarif => {
            let rules = link.ask(&request::Rules { name: None })?;
            console::print_unversioned_json(&machine::sarif(&gate, &rules))?;
        }
    }
    Ok(ExitCode::from(u8::from(!gate.passed)))
}

fn page(gate: &Gate, all: bool) -> Page {
    let formatter = Formatter::new(gate.report.language, &gate.root);
    if gate.report.summary.configured || !gate.passed {
        render::gate::gate(gate, all, &formatter)
    } else {
        render::report::unconfigured(&gate.report, all, &formatter)
    }
}
