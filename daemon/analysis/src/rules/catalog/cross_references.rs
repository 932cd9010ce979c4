pub(crate) use crate::rules::references::CROSS_REFERENCES as RULE;
