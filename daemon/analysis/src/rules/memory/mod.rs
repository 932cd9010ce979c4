//! Rules on auto memory.

mod fullness;
pub mod memory_cut;
pub mod memory_near_limit;
pub mod memory_size;
