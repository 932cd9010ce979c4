//! What `ctxc doctor` can only learn from the daemon.

use std::time::{Duration, Instant};

use ctxc_analysis::{LoadedProject, Loader};
use ctxc_common::text::grouped;
use ctxc_common::words;
use ctxc_proto::health::Diagnosis;
use ctxc_proto::language::Language;
use ctxc_proto::report::Outcome::{Fail, Na, Pass, Warn};
use ctxc_proto::request::{Launch, Query};
use ctxc_proto::summary::{PlanSource, Summary};
use ctxc_proto::usage::{Drift, Start};

use crate::notify::desktop;
use crate::store::config::Notifications;
use crate::transcripts::MAX_BYTES;
use crate::workspace::background::Background;
use crate::workspace::projects::Projects;

/// A project seen for the first time gets its watches a moment after the answer.
const WATCH_PATIENCE: Duration = Duration::from_millis(700);
const DRIFT_SHOWN: usize = 5;

pub fn examine(projects: &Projects, loader: Loader, Query { launch, choices, .. }: &Query) -> Vec<Diagnosis> {
    let path = projects.config.path();
    let mut found = vec![match projects.config.current() {
        Ok(_) if path.exists() => Diagnosis::new("config", Pass, path.display().to_string()),
        Ok(_) => Diagnosis::new("config", Pass, format!("defaults; there is no {}", path.display())),
        Err(error) => Diagnosis::new("config", Fail, format!("{error:#}")).remedy("Correct the file, or remove it."),
    }];
    let config = projects.config.last_valid();
    let loaded = projects.load_fresh(loader, launch);
    if let Some(background) = &projects.background {
        found.extend([watches(projects, background, launch), store(background)]);
    }
    found.push(notifications(&config.notifications));
    match loaded {
        Ok(loaded) => {
            let preferences = projects.preferences(&config, launch, choices);
            let summary = loaded.assess(&preferences).summary();
            found.extend([memory(&loaded), model(&summary), plan(&summary, &path.display().to_string())]);
            if projects.config.reads_transcripts() {
                let opening = projects.index.latest_opening(launch);
                let start = opening.and_then(|opening| loaded.start(&opening, &preferences, loader.fs, Language::En));
                found.extend([usage(projects), prediction(start.as_ref(), &summary)]);
            } else {
                let off = Diagnosis::new("usage", Na, "no transcript is read");
                found.push(off.remedy("That takes a valid config.toml without `usage = false`."));
            }
        }
        Err(error) => found.push(
            Diagnosis::new("project", Fail, format!("{error:#}")).remedy("Correct it, then run `ctxc doctor` again."),
        ),
    }
    found
}

fn watches(projects: &Projects, Background { watcher, .. }: &Background, launch: &Launch) -> Diagnosis {
    let started = Instant::now();
    let has_gaps = || projects.known.contains(launch) && watcher.has_gaps(launch);
    while has_gaps() && started.elapsed() < WATCH_PATIENCE {
        std::thread::sleep(WATCH_PATIENCE / 50);
    }
    let detail = format!("folders: {}, projects: {}", grouped(watcher.count()), projects.known.launches().len());
    if !has_gaps() {
        return Diagnosis::new("watches", Pass, detail);
    }
    Diagnosis::new("watches", Warn, format!("{detail}; this project is polled, which is still right but slower"))
        .remedy("Raise `max_watches` in config.toml or the system's limit (fs.inotify.max_user_watches on Linux). Network drives are always polled.")
}

fn store(background: &Background) -> Diagnosis {
    match background.store.health() {
        Ok((dir, bytes)) => {
            Diagnosis::new("store", Pass, format!("{} ({} KiB)", dir.display(), grouped((bytes >> 10) as usize)))
        }
        Err(cause) => Diagnosis::new("store", Warn, format!("off, so a restart parses everything: {cause}"))
            .remedy("Make room in the state folder or make it writable, then run `ctxc daemon restart`."),
    }
}

fn notifications(settings: &Notifications) -> Diagnosis {
    let diagnosis = |outcome, detail: String| Diagnosis::new("notifications", outcome, detail);
    match settings.command.first() {
        _ if !settings.enabled => diagnosis(Na, "switched off".to_owned()).remedy("Set `enabled = true` under [notifications] in config.toml."),
        Some(program) => diagnosis(Pass, format!("sent to {program}")),
        None => match desktop::server() {
            Ok(server) => diagnosis(Pass, format!("shown by {server}")),
            Err(error) => diagnosis(Warn, format!("only logged, since there is no desktop: {error}"))
                .remedy("Run `ctxc daemon restart` from a desktop session, or set `command` under [notifications] in config.toml."),
        },
    }
}

fn memory(loaded: &LoadedProject) -> Diagnosis {
    match loaded.memory_path() {
        None => Diagnosis::new("memory", Na, "auto memory is switched off")
            .remedy("See `autoMemoryEnabled` and CLAUDE_CODE_DISABLE_AUTO_MEMORY."),
        Some(path) if path.exists() => Diagnosis::new("memory", Pass, path.as_str()),
        Some(path) => Diagnosis::new("memory", Na, format!("none yet at {path}"))
            .remedy("If Claude Code keeps it elsewhere, give ctxc the same CLAUDE_CONFIG_DIR."),
    }
}

fn model(summary: &Summary) -> Diagnosis {
    let counts = if summary.estimated { "estimated counts" } else { "counts by its tokenizer" };
    let window = format!("a window of {} tokens, and {counts}", grouped(summary.window));
    match &summary.model {
        Some(model) => Diagnosis::new("model", Pass, format!("{model}, with {window}")),
        None => Diagnosis::new("model", Na, format!("unknown, so a current one, with {window}"))
            .remedy("Run `ctxc setup claude`: the status line reports the model."),
    }
}

fn plan(summary: &Summary, config_file: &str) -> Diagnosis {
    if summary.plan_source == PlanSource::Default {
        return Diagnosis::new("plan", Na, format!("{}, the default", words::plan(summary.plan)))
            .remedy(format!("Set `plan` to pro, max5x, max20x, team or opus1m in {config_file}."));
    }
    let source = words::plan_source(summary.plan_source).in_english();
    Diagnosis::new("plan", Pass, format!("{}, {source}", words::plan(summary.plan)))
}

fn usage(projects: &Projects) -> Diagnosis {
    let (sessions, bytes) = projects.index.size();
    let size = grouped(bytes.div_ceil(1024) as usize);
    let detail = format!("sessions in the index: {} ({size} KiB)", grouped(sessions));
    let damaged = projects.index.damaged_files();
    if let Some(first) = damaged.first() {
        let detail = format!("{detail}; damaged: {}, such as {}", grouped(damaged.len()), first.display());
        return Diagnosis::new("usage", Warn, detail).remedy(
            "`ctxc usage --all` rebuilds those whose transcripts are still there. \
             The others are lost: restore them from a backup, or delete them.",
        );
    }
    if bytes > MAX_BYTES / 100 * 99 {
        return Diagnosis::new(
            "usage",
            Warn,
            format!("{detail}; at its limit of {} MiB, the oldest go", MAX_BYTES >> 20),
        )
        .remedy("`ctxc usage --forget` in a project that you no longer need makes room.");
    }
    Diagnosis::new("usage", Pass, detail)
}

/// ctxc, held against the last session.
fn prediction(start: Option<&Start>, summary: &Summary) -> Diagnosis {
    let diagnosis = |outcome, detail: String| Diagnosis::new("prediction", outcome, detail);
    let Some(Start { version, drift, is_compared, .. }) = start else {
        return diagnosis(Na, "no session has been launched here to compare it with".to_owned())
            .remedy("If there has been one, give ctxc the same CLAUDE_CONFIG_DIR as Claude Code.");
    };
    if !is_compared {
        return diagnosis(Na, format!("the last session, of Claude Code {version}, can't be compared"))
            .remedy(format!("Start a new one. ctxc expects {}.", summary.claude_code_version));
    }
    if drift.is_empty() {
        return diagnosis(Pass, format!("no unchanged file differs from what Claude Code {version} recorded"));
    }
    let describe = |Drift { name, message, .. }: &Drift| format!("{name}: {message}");
    let mut lines: Vec<_> = drift.iter().take(DRIFT_SHOWN).map(describe).collect();
    if drift.len() > DRIFT_SHOWN {
        lines.push(format!("`ctxc context --all` shows {} more", drift.len() - DRIFT_SHOWN));
    }
    diagnosis(Warn, format!("differs from the last session, of Claude Code {version}. {}", lines.join("; "))).remedy(
        "If that session had no flags or variables that change what loads, this version loads differently than ctxc knows. Update ctxc, or report it.",
    )
}
