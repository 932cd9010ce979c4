use std::process::ExitCode;

use anyhow::{Result, anyhow};
use ctxc_proto::report::FailOn;
use ctxc_proto::request::{self, Environment};

use crate::cli::{CheckArgs, CheckFormat};
use crate::console;
use crate::link::Link;
use crate::page::{Page, markdown};
use crate::render::{self, Formatter, machine};

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    run(args).map_err(|error| match args.format {
        // It quotes the repository, and may be posted along with the output.
        CheckFormat::Markdown => anyhow!("{}", markdown::render(Page::default().text(format!("{error:#}"))).trim_end()),
        _ => error,
    })
}

fn run(args: &CheckArgs) -> Result<ExitCode> {
    let link = Link::new(true)?;
    let mut query = args.query.query()?;
    query.launch.env = Environment::default();
    let min_score = args.min_score.map(usize::from);
    let (base, fail_on) = (args.base.clone(), args.fail_on.clone());
    let &CheckArgs { max_tokens, staged, .. } = args;
    let mut gate = link.ask(&request::Check { query, base, min_score, max_tokens, fail_on, staged })?;
    let format = if args.query.json { CheckFormat::Json } else { args.format };
    if args.fail_on.contains(&FailOn::New) && format != CheckFormat::Json {
        gate.report.findings.retain(|finding| args.fail_on.iter().any(|kind| kind.covers(finding)));
    }

    let (formatter, summary) = (Formatter::new(gate.report.language, &gate.root), &gate.report.summary);
    let page = || {
        if summary.configured || !gate.passed {
            render::gate::gate(&gate, args.all, &formatter)
        } else {
            render::report::unconfigured(&gate.report, args.all, &formatter)
        }
    };
    match format {
        CheckFormat::Text => console::show(&page())?,
        CheckFormat::Json => console::print_json(&gate)?,
        CheckFormat::Markdown => _ = console::print_raw(&markdown::render(&page()))?,
        CheckFormat::Github => _ = console::print_raw(&machine::annotations(&gate))?,
        CheckFormat::Sarif => {
            let rules = link.ask(&request::Rules { name: None })?;
            console::print_unversioned_json(&machine::sarif(&gate, &rules))?;
        }
    }
    Ok(ExitCode::from(u8::from(!gate.passed)))
}
