pub(crate) use crate::rules::balance::TOKEN_ALLOCATION as RULE;
