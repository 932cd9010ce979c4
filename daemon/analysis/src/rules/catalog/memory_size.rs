pub(crate) use crate::rules::size::MEMORY_SIZE as RULE;
