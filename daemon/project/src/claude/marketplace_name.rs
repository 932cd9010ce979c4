//! The names that a marketplace can't have, or only when it comes from Anthropic.

use ctxc_common::pattern;
use ctxc_syntax::names::Names;

/// What stands after the `@` for plugins that come from no marketplace.
pub const NO_MARKETPLACE: [&str; 4] = ["builtin", "inline", "skills-dir", "synced"];

const RESERVED: Names = Names(
    "agent-skills anthropic-agent-skills anthropic-marketplace anthropic-plugin-directory \
    anthropic-plugins claude-code-marketplace claude-code-plugins claude-community claude-for-financial-services \
    claude-for-legal claude-plugin-directory claude-plugins-community claude-plugins-official claude-tag-plugins \
    financial-services-plugins first-party-plugins healthcare knowledge-work-plugins life-sciences",
);

/// A marketplace that was added under such a name loads only from one of Anthropic's repositories.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// `repository` is a GitHub `owner/name`, or a git address.
pub fn is_anthropics(repository: &str) -> bool {
    pattern!(r"(?i)^(https://github\.com/|(ssh://)?git@github\.com[:/])?anthropics/").is_match(repository)
}

/// Returns whether Claude Code takes this as the `name` in a `marketplace.json`.
pub(super) fn is_allowed(name: &str) -> bool {
    let looks_official = pattern!(
        r"(?ix) official [^a-z0-9]* (anthropic|claude)
              | (anthropic|claude) [^a-z0-9]* official
              | ^(anthropic|claude) [^a-z0-9]* (marketplace|plugins)"
    );
    let is_folder_name = name != "." && !name.contains("..") && !name.contains([' ', '/', '\\']);
    let is_taken = NO_MARKETPLACE.iter().any(|taken| taken.eq_ignore_ascii_case(name));
    name.is_ascii() && is_folder_name && !is_taken && (is_reserved(name) || !looks_official.is_match(name))
}

#[test]
fn a_name_that_poses_as_anthropics_is_not_allowed() {
    for name in ["claude-plugins-official", "my-claude-plugins", "claude-plugin", "claude-code-official", "a.b_c"] {
        assert!(is_allowed(name), "{name}");
    }
    for name in ["claude-plugins", "Anthropic_Marketplace-2", "my-official-claude", "café", "a b", "a/b", "Inline"] {
        assert!(!is_allowed(name), "{name}");
    }
}
