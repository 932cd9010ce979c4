//! Lists the rules that the registry declares. A macro could do that too, but rustfmt doesn't follow
//! modules that a macro declares.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

const REGISTRY: &str = "src/rules/catalog/mod.rs";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={REGISTRY}");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    Ok(fs::write(out_dir.join("rules.rs"), list()?)?)
}

fn list() -> io::Result<String> {
    let registry = fs::read_to_string(REGISTRY)?;
    let modules =
        registry.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.split(';').next());
    let rules: String = modules.map(|module| format!("&{module}::RULE,")).collect();
    Ok(format!("[{rules}]"))
}
