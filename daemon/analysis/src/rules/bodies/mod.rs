//! Rules that hold for the body of a skill and for the prompt of an agent alike.

pub mod no_example;
pub mod no_output_format;
pub mod placeholder;
