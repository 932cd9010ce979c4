pub(crate) use crate::rules::size::CLAUDE_MD_SIZE as RULE;
