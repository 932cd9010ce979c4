//! Desktop notifications: [`alerts`] decides on a [`notice`], [`text`] words it, and [`desktop`] delivers it.

pub mod alerts;
pub mod desktop;
mod notice;
mod text;
