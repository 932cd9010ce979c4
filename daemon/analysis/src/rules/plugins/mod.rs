//! Rules on plugins and marketplaces.

pub mod plugin_not_loaded;
pub mod plugin_path_ignored;
