//! The values that void a whole settings file.
//!
//! Each key of Claude Code's published settings type was tried with values of every kind. A key that
//! isn't here, such as `effortLevel`, `theme` or an unknown one, is dropped alone when it is wrong.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::Shape::{self, Bool, Either, List, Map, Null, Number, Object, Only, Tagged};
use ctxc_syntax::json::shape::{BadValue, NUMBER, OBJECT, TEXT, TEXTS, URL, one_of, optional, required};

use super::{ClaudeCode, hook_shape};

pub fn bad_values(settings: &JsonNode, claude: &ClaudeCode) -> Vec<BadValue> {
    let mut bad_values = SETTINGS.bad_values(settings);
    bad_values.extend(hook_shape::bad_values(settings));
    if claude.any_bad_hook_voids_settings {
        bad_values.extend(hook_shape::OTHER_HOOKS.bad_values(settings));
    }
    bad_values
}

const DISABLE: Shape = one_of("disable");
const TEXT_OR_TEXTS: Shape = Either(&[TEXTS, TEXT]);
/// A bad item in such a list is skipped alone.
const ANY_LIST: Shape = List(&Only(JsonNode::is_string, &TEXT));

const SETTINGS: Shape = Object(&[
    optional(
        "agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp \
            allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled \
            autoMemoryEnabled autoScrollEnabled awaySummaryEnabled axScreenReader bashEditDiffEnabled \
            disableAllHooks disableReplyCheck emojiCompletionEnabled fastMode forceRemoteSettingsRefresh \
            idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled \
            precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled respectGitignore \
            respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries \
            showTurnDuration spinnerTipsEnabled switchModelsOnFlag syntaxHighlightingDisabled \
            terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled \
            wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
        &Bool,
    ),
    optional(
        "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly \
            autoContinueAtUsageLimit autoUploadSessions channelsEnabled disableAgentView disableArtifact \
            disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl \
            disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows \
            enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn \
            fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt \
            skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins syncClaudeAiSkills \
            useAutoModeDuringPlan",
        &Either(&[Bool, Null]),
    ),
    optional(
        "$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh \
            awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language \
            minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage prUrlTemplate \
            processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion timeFormat timeZone",
        &TEXT,
    ),
    optional(
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel \
            httpHookAllowedEnvVars pluginSuggestionMarketplaces",
        &TEXTS,
    ),
    optional("disabledMcpjsonServers enabledMcpjsonServers forceLoginOrgUUID", &TEXT_OR_TEXTS),
    optional("cleanupPeriodDays skillListingMaxDescChars", &Number(|n| n >= 1.0 && n.fract() == 0.0, "1, 2, 3, …")),
    optional("desktopSessionCleanupPeriodDays", &Number(|n| n >= 0.0 && n.fract() == 0.0, "0, 1, 2, …")),
    optional("skillListingBudgetFraction", &Number(|n| n > 0.0 && n <= 1.0, "0 < n ≤ 1")),
    optional("feedbackSurveyRate", &Number(|n| (0.0..=1.0).contains(&n), "0 ≤ n ≤ 1")),
    optional("autoUpdatesChannel", &one_of("latest stable rc")),
    optional("daemonColdStart", &one_of("transient ask")),
    optional("defaultShell", &one_of("bash powershell")),
    optional("defaultView", &one_of("chat transcript")),
    optional("disableAutoMode", &Either(&[DISABLE, Null])),
    optional("disableDeepLinkRegistration", &Either(&[DISABLE, Bool, Null])),
    optional("feedbackDrafts", &Either(&[one_of("notify quiet off"), Null])),
    optional("managedSourcesBehavior parentSettingsBehavior", &one_of("first-wins merge")),
    optional("tui", &one_of("default fullscreen")),
    optional("workflowSizeGuideline", &one_of("unrestricted small medium large")),
    optional("env", &OBJECT),
    optional("modelOverrides", &Map(&TEXT)),
    optional("skillOverrides", &Map(&one_of("on name-only user-invocable-only off"))),
    optional("enabledPlugins", &Map(&Either(&[Bool, TEXTS]))),
    optional("pluginConfigs", &Map(&PLUGIN_CONFIG)),
    optional("allowedChannelPlugins", &List(&Object(&[required("marketplace plugin", &TEXT)]))),
    optional("allowedMarketplaces blockedMarketplaces strictKnownMarketplaces", &Either(&[List(&SOURCE), Null])),
    optional("additionalMarketplaces extraKnownMarketplaces", &Only(JsonNode::is_object, &Map(&MARKETPLACE))),
    optional("attribution", &Either(&[Object(&[optional("commit pr", &TEXT), optional("sessionUrl", &Bool)]), Bool])),
    optional("autoMode", &AUTO_MODE),
    optional("fileSuggestion", &Object(&[required("type", &one_of("command")), required("command", &TEXT)])),
    optional("permissions", &PERMISSIONS),
    optional("remote", &Object(&[optional("defaultEnvironmentId", &TEXT)])),
    optional("sandbox", &SANDBOX),
    optional("spinnerVerbs", &Object(&[required("mode", &one_of("append replace")), required("verbs", &TEXTS)])),
    optional("sshConfigs", &List(&SSH_CONFIG)),
    optional("statusLine", &STATUS_LINE),
    optional("voice", &Object(&[optional("autoSubmit enabled", &Bool), optional("mode", &one_of("hold tap"))])),
    optional("worktree", &WORKTREE),
]);

const PERMISSIONS: Shape = Object(&[
    optional("allow ask deny", &ANY_LIST),
    optional("additionalDirectories", &TEXTS),
    optional("defaultMode", &one_of("default acceptEdits plan auto dontAsk bypassPermissions manual")),
    optional("disableAutoMode disableBypassPermissionsMode", &DISABLE),
    optional(
        "blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories denyInsteadOfPrompting \
            webFetchAllowRulesSkipAsk",
        &Bool,
    ),
]);

const STATUS_LINE: Shape = Object(&[
    required("type", &one_of("command")),
    required("command", &TEXT),
    optional("padding", &NUMBER),
    optional("hideVimModeIndicator", &Bool),
]);

const AUTO_MODE: Shape =
    Object(&[optional("allow environment hard_deny soft_deny", &TEXTS), optional("classifyAllShell", &Bool)]);

const WORKTREE: Shape =
    Object(&[optional("sparsePaths symlinkDirectories", &TEXTS), optional("baseRef", &one_of("fresh head"))]);

const SSH_CONFIG: Shape = Object(&[
    required("id name sshHost", &TEXT),
    optional("sshIdentityFile startDirectory", &TEXT),
    optional("sshPort", &Number(|n| n.fract() == 0.0, "22")),
]);

const OPTIONS: Shape = Map(&Either(&[TEXT, NUMBER, Bool, TEXTS]));
const PLUGIN_CONFIG: Shape = Object(&[optional("options", &OPTIONS), optional("mcpServers", &Map(&OPTIONS))]);

const SOURCE: Shape = Tagged(
    "source",
    &[
        ("url", &[required("url", &URL), optional("headers", &Map(&TEXT))]),
        ("github", &[required("repo", &TEXT), optional("path ref", &TEXT)]),
        ("git", &[required("url", &TEXT), optional("path ref", &TEXT)]),
        ("npm", &[required("package", &TEXT), optional("registry version", &TEXT)]),
        ("file", &[required("path", &TEXT)]),
        ("directory", &[required("path", &TEXT)]),
        ("skills-dir", &[]),
        ("hostPattern", &[required("hostPattern", &TEXT)]),
        ("pathPattern", &[required("pathPattern", &TEXT)]),
        ("settings", &[required("name", &TEXT)]),
    ],
);
const SOURCE_TYPE: Shape = one_of("url github git npm file directory skills-dir hostPattern pathPattern settings");
/// Only an unknown type of source voids the file.
const MARKETPLACE: Shape = Only(
    |marketplace| marketplace.get("source").and_then(|source| source.get("source")).is_some_and(JsonNode::is_string),
    &Object(&[required("source", &Object(&[required("source", &SOURCE_TYPE)]))]),
);

const SANDBOX: Shape = Object(&[
    optional(
        "allowAppleEvents allowManagedExcludedCommandsOnly allowNestedUserNamespaces allowNewRepositories \
            allowUnsandboxedCommands autoAllowBashIfSandboxed enableWeakerNestedSandbox enableWeakerNetworkIsolation \
            enabled failIfUnavailable",
        &Bool,
    ),
    optional("excludedCommands", &TEXTS),
    optional("ignoreViolations", &Map(&TEXTS)),
    optional("ripgrep", &Object(&[required("command", &TEXT), optional("args", &TEXTS)])),
    optional("network", &NETWORK),
    optional("filesystem", &FILESYSTEM),
    optional("credentials", &CREDENTIALS),
]);

const NETWORK: Shape = Object(&[
    optional("allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist", &Bool),
    optional("allowedDomains allowMachLookup allowUnixSockets trustGitOverSsh", &TEXTS),
    optional("deniedDomains", &TEXT_OR_TEXTS),
    optional("httpProxyPort socksProxyPort", &NUMBER),
    optional("allowLocalPorts", &List(&Number(|n| (1.0..=65535.0).contains(&n) && n.fract() == 0.0, "1…65535"))),
    optional("tlsTerminate", &TLS),
]);

const TLS: Shape = Object(&[
    optional("caCertPath caKeyPath", &TEXT),
    optional("excludeDomains extraCaCertPaths", &TEXTS),
    optional("onlyWhereNeeded", &Bool),
]);

const FILESYSTEM: Shape = Object(&[
    optional("allowManagedReadPathsOnly disabled", &Bool),
    optional("allowRead allowWrite", &Only(JsonNode::is_string, &TEXTS)),
    optional("denyRead denyWrite", &TEXT_OR_TEXTS),
    optional("deny", &Either(&[List(&Either(&[TEXT, OBJECT])), TEXT, Null])),
]);

const MODE: Shape = one_of("deny mask");
const CREDENTIALS: Shape = Object(&[
    optional("allowPlaintextInject", &Bool),
    optional("preset", &one_of("standard none")),
    optional("files", &List(&Object(&[required("path", &TEXT), required("mode", &MODE)]))),
    optional("envVars", &List(&Object(&[required("name", &TEXT), required("mode", &MODE)]))),
    optional("awsPairs", &List(&Object(&[required("accessKeyIdVar secretAccessKeyVar", &TEXT)]))),
    optional("sigv4", &Object(&[optional("presigned sigv4a streaming", &one_of("deny passthrough"))])),
]);

#[cfg(test)]
mod tests {
    use ctxc_syntax::json::edit::JsonDocument;

    use crate::claude::LATEST;

    fn bad_keys(settings: &str) -> Vec<String> {
        let settings = JsonDocument::parse(settings).unwrap();
        super::bad_values(settings.root().node(), &LATEST).iter().map(|bad_value| bad_value.key()).collect()
    }

    #[test]
    fn values_that_void_the_file() {
        let cases = [
            (r#"{"model": null}"#, "model"),
            (r#"{"includeCoAuthoredBy": "false"}"#, "includeCoAuthoredBy"),
            (r#"{"cleanupPeriodDays": 1.5}"#, "cleanupPeriodDays"),
            (r#"{"enabledPlugins": {"p@m": "true"}}"#, "enabledPlugins.p@m"),
            (r#"{"permissions": {"allow": "Bash"}}"#, "permissions.allow"),
            (r#"{"statusLine": {"command": "x"}}"#, "statusLine.type"),
            (
                r#"{"extraKnownMarketplaces": {"a": {"source": {"source": "local"}}}}"#,
                "extraKnownMarketplaces.a.source.source",
            ),
            (
                r#"{"hooks": {"PermissionRequest": [{"hooks": [{"command": "x"}]}]}}"#,
                "hooks.PermissionRequest[0].hooks[0].type",
            ),
            (r#"{"hooks": [{"event": "Stop"}]}"#, "hooks"),
            (r#"{"hooks": {"hooks": [{"type": "command"}]}}"#, "hooks.hooks"),
            (r#"{"hook": {"PreToolUse": [{"hooks": []}]}}"#, "hook.PreToolUse"),
        ];
        for (settings, key) in cases {
            assert_eq!(bad_keys(settings), [key]);
        }
    }

    #[test]
    fn bad_values_that_are_dropped_alone() {
        let cases = [
            r#"{"effortLevel": "max", "theme": 3, "unknown": null, "disableBundledSkills": null}"#,
            r#"{"permissions": {"allow": [1, "bash(ls"]}, "env": {"A": 1}, "enabledMcpjsonServers": "a"}"#,
            r#"{"hooks": {"PostToolUse": [{"command": "x"}], "PreCommit": 1, "PreToolUse": null}}"#,
            r#"{"hooks": [], "PreToolUse": [], "extraKnownMarketplaces": {"a": {"source": "github"}}}"#,
        ];
        for settings in cases {
            assert_eq!(bad_keys(settings), [""; 0], "{settings}");
        }
    }
}
