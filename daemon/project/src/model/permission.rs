//! The rules under `permissions` in the settings.

use std::sync::Arc;

use super::owner::WiringOwner;
use super::place::PlacedText;
use crate::claude::permission_rule::{PermissionList, RuleMistake};

pub struct Permission {
    pub list: PermissionList,
    pub rule: PlacedText,
    pub owner: Arc<WiringOwner>,
    pub status: PermissionStatus,
}

pub enum PermissionStatus {
    Holds,
    /// Claude Code skips the rule, or it can match nothing.
    Mistaken(Box<RuleMistake>),
}

impl Permission {
    pub fn holds(&self) -> bool {
        matches!(self.status, PermissionStatus::Holds)
    }
}
