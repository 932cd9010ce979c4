//! Notifications.

pub mod alerts;
pub mod desktop;
pub mod text;
