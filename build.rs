//! Links the client at a fixed address on Linux. Relocating it at every start would take a tenth
//! of a prompt's time. The daemon stays position-independent.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is_static && env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bin=ctxc=-no-pie");
    }
}
