pub(crate) use crate::rules::size::TOKEN_BUDGET as RULE;
