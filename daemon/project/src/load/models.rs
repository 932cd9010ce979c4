//! From the settings and variables to the models that Claude Code would use.

use ctxc_proto::variables::*;

use super::settings::Settings;
use crate::claude::ClaudeCode;
use crate::claude::models::{LargeWindow, ModelSetup};

const ALIASES: [(&str, &str); 4] =
    [("fable", FABLE_MODEL), ("opus", OPUS_MODEL), ("sonnet", SONNET_MODEL), ("haiku", HAIKU_MODEL)];
const NEVER_THE_DEFAULT: [&str; 4] = ["default", "inherit", "opusplan", "haiku"];

/// The model of an agent that runs as the session wins over all others.
pub(super) fn setup(settings: &Settings, claude: &ClaudeCode, of_agent: Option<&str>) -> ModelSetup {
    let default = settings.variable(DEFAULT_MODEL).filter(|model| !NEVER_THE_DEFAULT.contains(model));
    let of_provider = settings.is_on(USE_FOUNDRY).then_some("sonnet");
    let of_session = named(of_agent).or(settings.variable(MODEL)).or(settings.model()).or(default).or(of_provider);

    let is_on_cloud = [USE_BEDROCK, USE_FOUNDRY, USE_VERTEX].into_iter().any(|provider| settings.is_on(provider));
    let chosen_ids = ALIASES.into_iter().filter_map(|(alias, variable)| Some((alias, settings.variable(variable)?)));
    let cloud_ids = claude.clouds.aliases.iter().copied().filter(|_| is_on_cloud);

    let window = settings.variable(WINDOW).and_then(|tokens| tokens.parse().ok()).filter(|&tokens| tokens > 0);
    ModelSetup {
        of_session: of_session.map(str::to_owned),
        of_last_session: None,
        of_subagents: named(settings.variable(SUBAGENT_MODEL)).map(str::to_owned),
        aliases: chosen_ids.chain(cloud_ids).map(|(alias, id)| (alias, id.to_owned())).collect(),
        keeps_legacy_opus: is_on_cloud || settings.is_on(KEEP_LEGACY_MODELS),
        large_window: if settings.is_on(DISABLE_1M_CONTEXT) {
            LargeWindow::Never
        } else if is_on_cloud && !claude.clouds.have_large_window {
            LargeWindow::ByName
        } else {
            LargeWindow::CurrentOrByName
        },
        custom_window: window,
        forced_window: window.filter(|_| settings.is_on(DISABLE_COMPACT)),
    }
}

pub fn named(model: Option<&str>) -> Option<&str> {
    model.filter(|model| !model.eq_ignore_ascii_case("inherit"))
}
