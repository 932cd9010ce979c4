pub(crate) use crate::rules::size::ALWAYS_ON_TOKENS as RULE;
