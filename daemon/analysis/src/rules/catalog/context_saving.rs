pub(crate) use crate::rules::habits::CONTEXT_SAVING as RULE;
