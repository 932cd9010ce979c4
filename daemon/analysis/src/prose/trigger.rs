//! Whether a description says when it applies.

use ctxc_common::pattern;
use ctxc_project::documents::facts::Fact;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use serde::{Deserialize, Serialize};

/// How many characters come before the description first says when it applies, if it ever does.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trigger(pub Option<usize>);

impl Fact for Trigger {
    const KINDS: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let description = prose.field("description");
        Self(position(&description).map(|at| description[..at].chars().count()))
    }
}

/// Returns the byte offset of the first words that say when, in any of the four languages.
pub(crate) fn position(lower_description: &str) -> Option<usize> {
    let triggers = pattern!(
        r"\b(?:use|used|invoke|invoked|call|called|activate[sd]?|appl(?:y|ies)|run|load|spawn(?:ed)?|delegate|useful)\b[^.]{0,40}?\b(?:when|whenever|for|if|after|before|during|proactively|automatically)\b",
        r"|\buse (?:this |it )?(?:skill |agent )?to\b|\b(?:trigger(?:s|ed)?|whenever|when (?:the user|users?|you|asked|[a-z]+ing))\b|^when\b",
        "|때|경우|시 사용|에 사용|트리거|요청 ?시|とき|時に|場合|際に|に使用|に使う|トリガー|时使用|时调用|时触发|当.+时|用于|适用|触发",
    );
    triggers.find(lower_description).map(|found| found.start())
}
