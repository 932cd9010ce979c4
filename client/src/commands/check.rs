use std::process::ExitCode;

use anyhow::{Result, anyhow};
use ctxc_proto::report::{Gate, RuleDoc};
use ctxc_proto::request::{Environment, Request};
use ctxc_proto::text;
use serde::Serialize;

use crate::cli::{CheckArgs, CheckFormat};
use crate::console;
use crate::link::Link;
use crate::page::{Page, markdown};
use crate::render::{self, Voice, machine};

#[derive(Serialize)]
struct Verdict<'a> {
    passed: bool,
    failures: &'a [String],
    #[serde(flatten)]
    gate: &'a Gate,
}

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
    let mut gate: Gate = link.ask(&Request::Check { query, base: args.base.clone() })?;
    gate.min_score = args.min_score.map(usize::from).or(gate.min_score);
    gate.report.max_tokens = args.max_tokens.or(gate.report.max_tokens);

    let voice = Voice::new(gate.report.language, &gate.root);
    let summary = &gate.report.summary;
    let (score, tokens) = (summary.totals.score, summary.totals.always_tokens);
    let low = gate
        .min_score
        .filter(|&limit| summary.configured && score < limit)
        .map(|limit| text!("gate.score", score = score, limit = limit));
    let high = gate
        .report
        .max_tokens
        .filter(|&limit| tokens > limit)
        .map(|limit| text!("gate.tokens", tokens = tokens, limit = limit));
    let failures: Vec<_> = low.into_iter().chain(high).map(|failure| voice.say(failure)).collect();

    let page = || {
        if summary.configured {
            render::gate::gate(&gate, &failures, &voice)
        } else {
            render::status::unconfigured(summary, &voice)
        }
    };
    match if args.query.json { CheckFormat::Json } else { args.format } {
        CheckFormat::Text => console::show(&page())?,
        CheckFormat::Json => {
            console::print_json(&Verdict { passed: failures.is_empty(), failures: &failures, gate: &gate })?
        }
        CheckFormat::Markdown => _ = console::print_raw(&markdown::render(&page()))?,
        CheckFormat::Github => _ = console::print_raw(&machine::annotations(&gate, &failures))?,
        CheckFormat::Sarif => {
            let rules: Vec<RuleDoc> = link.ask(&Request::Rules { name: None })?;
            console::print_unversioned_json(&machine::sarif(&gate, &rules, &failures))?;
        }
    }
    Ok(ExitCode::from(u8::from(!failures.is_empty())))
}
