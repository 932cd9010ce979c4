pub(crate) use crate::rules::references::CLAUDE_MD_SKILLS as RULE;
