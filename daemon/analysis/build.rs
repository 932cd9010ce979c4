//! Lists the rules that the registry declares. A macro could do that too, but rustfmt doesn't follow
//! modules that a macro declares.

use std::path::Path;
use std::{env, fs, io};

const REGISTRY: &str = "src/rules/catalog/mod.rs";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={REGISTRY}");
    let registry = fs::read_to_string(REGISTRY)?;
    let modules =
        registry.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.split(';').next());
    let rules: String = modules.map(|module| format!("&{module}::RULE,")).collect();
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?;
    fs::write(Path::new(&out_dir).join("rules.rs"), format!("[{rules}]"))
}
