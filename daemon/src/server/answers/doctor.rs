//! What `ctxc doctor` can only learn from the daemon.

use std::path::Path;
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
use crate::store::config::NotificationSettings;
use crate::transcripts::MAX_ARCHIVE_BYTES;
use crate::workspace::{Background, Workspace};

/// A project seen for the first time gets its watches a moment after the answer.
const WATCH_PATIENCE: Duration = Duration::from_millis(700);
const DRIFT_SHOWN: usize = 5;

pub fn examine(workspace: &Workspace, loader: Loader, Query { launch, choices, .. }: &Query) -> Vec<Diagnosis> {
    let mut found = vec![config_file(workspace)];
    let config = workspace.config.last_valid();
    // Loading comes first, since it starts the watches of a project that is new.
    let loaded = workspace.fresh_project(loader, launch);
    if let Some(background) = &workspace.background {
        found.push(watches(workspace, background, launch));
        found.push(store(background));
    }
    found.push(notifications(&config.notifications));
    let loaded = match loaded {
        Ok(loaded) => loaded,
        Err(error) => {
            let failure = Diagnosis::new("project", Fail, format!("{error:#}"));
            found.push(failure.remedy("Correct it, then run `ctxc doctor` again."));
            return found;
        }
    };

    let preferences = workspace.preferences(&config, launch, choices);
    let summary = loaded.assess(&preferences).summary();
    found.extend([memory(&loaded), model(&summary), plan(&summary, workspace.config.path())]);
    if workspace.config.reads_transcripts() {
        let opening = workspace.index.latest_opening(launch);
        let start = opening.and_then(|opening| loaded.start(&opening, &preferences, loader.fs, Language::En));
        found.extend([usage(workspace), prediction(start.as_ref(), &summary)]);
    } else {
        let off = Diagnosis::new("usage", Na, "no transcript is read");
        found.push(off.remedy("That takes a valid config.toml without `usage = false`."));
    }
    found
}

fn config_file(workspace: &Workspace) -> Diagnosis {
    let path = workspace.config.path();
    match workspace.config.current() {
        Ok(_) if path.exists() => Diagnosis::new("config", Pass, path.display().to_string()),
        Ok(_) => Diagnosis::new("config", Pass, format!("defaults; there is no {}", path.display())),
        Err(error) => Diagnosis::new("config", Fail, format!("{error:#}")).remedy("Correct the file, or remove it."),
    }
}

fn watches(workspace: &Workspace, background: &Background, launch: &Launch) -> Diagnosis {
    let is_polled = stays_polled(workspace, background, launch);
    let folders = grouped(background.watcher.count());
    let detail = format!("folders: {folders}, projects: {}", workspace.known.launches().len());
    if !is_polled {
        return Diagnosis::new("watches", Pass, detail);
    }
    Diagnosis::new("watches", Warn, format!("{detail}; this project is polled, which is still right but slower"))
        .remedy(
            "Raise `max_watches` in config.toml or the system's limit (fs.inotify.max_user_watches on Linux). \
         Network drives are always polled.",
        )
}

/// Waits a moment for the project's watches, and returns whether some are still missing.
fn stays_polled(workspace: &Workspace, background: &Background, launch: &Launch) -> bool {
    let started = Instant::now();
    while workspace.known.contains(launch) && background.watcher.has_gaps(launch) {
        if started.elapsed() >= WATCH_PATIENCE {
            return true;
        }
        std::thread::sleep(WATCH_PATIENCE / 50);
    }
    false
}

fn store(Background { store, .. }: &Background) -> Diagnosis {
    match store.size_on_disk() {
        Ok(bytes) => {
            let size = grouped((bytes >> 10) as usize);
            Diagnosis::new("store", Pass, format!("{} ({size} KiB)", store.dir().display()))
        }
        Err(cause) => Diagnosis::new("store", Warn, format!("off, so a restart parses everything: {cause}"))
            .remedy("Make room in the state folder or make it writable, then run `ctxc daemon restart`."),
    }
}

fn notifications(settings: &NotificationSettings) -> Diagnosis {
    const TOPIC: &str = "notifications";
    if !settings.enabled {
        return Diagnosis::new(TOPIC, Na, "switched off")
            .remedy("Set `enabled = true` under [notifications] in config.toml.");
    }
    if let Some(program) = settings.command.first() {
        return Diagnosis::new(TOPIC, Pass, format!("sent to {program}"));
    }
    match desktop::server_name() {
        Ok(server) => Diagnosis::new(TOPIC, Pass, format!("shown by {server}")),
        Err(error) => Diagnosis::new(TOPIC, Warn, format!("only logged, since there is no desktop: {error}")).remedy(
            "Run `ctxc daemon restart` from a desktop session, or set `command` under [notifications] in config.toml.",
        ),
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

fn plan(summary: &Summary, config_file: &Path) -> Diagnosis {
    if summary.plan_source == PlanSource::Default {
        return Diagnosis::new("plan", Na, format!("{}, the default", words::plan(summary.plan)))
            .remedy(format!("Set `plan` to pro, max5x, max20x, team or opus1m in {}.", config_file.display()));
    }
    let source = words::plan_source(summary.plan_source).in_english();
    Diagnosis::new("plan", Pass, format!("{}, {source}", words::plan(summary.plan)))
}

fn usage(workspace: &Workspace) -> Diagnosis {
    let files = workspace.index.archive.files();
    let bytes: u64 = files.iter().map(|file| file.size).sum();
    let size = grouped(bytes.div_ceil(1024) as usize);
    let detail = format!("sessions in the index: {} ({size} KiB)", grouped(files.len()));
    let damaged = workspace.index.archive.damaged_files();
    if let Some(first) = damaged.first() {
        let detail = format!("{detail}; damaged: {}, such as {}", grouped(damaged.len()), first.display());
        return Diagnosis::new("usage", Warn, detail).remedy(
            "`ctxc usage --all` rebuilds those whose transcripts are still there. \
             The others are lost: restore them from a backup, or delete them.",
        );
    }
    if bytes > MAX_ARCHIVE_BYTES / 100 * 99 {
        let detail = format!("{detail}; at its limit of {} MiB, the oldest go", MAX_ARCHIVE_BYTES >> 20);
        return Diagnosis::new("usage", Warn, detail)
            .remedy("`ctxc usage --forget` in a project that you no longer need makes room.");
    }
    Diagnosis::new("usage", Pass, detail)
}

/// Compares what ctxc expects to load with what the last session recorded.
fn prediction(start: Option<&Start>, summary: &Summary) -> Diagnosis {
    const TOPIC: &str = "prediction";
    let Some(Start { version, drift, is_compared, .. }) = start else {
        return Diagnosis::new(TOPIC, Na, "no session has been launched here to compare it with")
            .remedy("If there has been one, give ctxc the same CLAUDE_CONFIG_DIR as Claude Code.");
    };
    if !is_compared {
        return Diagnosis::new(TOPIC, Na, format!("the last session, of Claude Code {version}, can't be compared"))
            .remedy(format!("Start a new one. ctxc expects {}.", summary.claude_code_version));
    }
    if drift.is_empty() {
        return Diagnosis::new(
            TOPIC,
            Pass,
            format!("no unchanged file differs from what Claude Code {version} recorded"),
        );
    }
    let shown = drift.iter().take(DRIFT_SHOWN);
    let mut lines: Vec<_> = shown.map(|Drift { name, message, .. }| format!("{name}: {message}")).collect();
    if drift.len() > DRIFT_SHOWN {
        lines.push(format!("`ctxc context --all` shows {} more", drift.len() - DRIFT_SHOWN));
    }
    let detail = format!("differs from the last session, of Claude Code {version}. {}", lines.join("; "));
    Diagnosis::new(TOPIC, Warn, detail).remedy(
        "If that session had no flags or variables that change what loads, this version loads differently than ctxc \
         knows. Update ctxc, or report it.",
    )
}
