#!/usr/bin/env python3
"""Write ctxc's table of credential patterns from the rules that a release of the secrets_scanner crate ships.

Those rules are gitleaks' own, with a few additions. The crate is downloaded, but not compiled.
Needs cargo and Python 3.11. Afterwards, run `cargo test --package ctxc-common`.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

TABLE = Path(__file__).resolve().parents[2] / "common/src/secrets/credentials/table.rs"
HEADER = """\
//! Third-party data: the credential patterns of gitleaks, and a few that the `secrets_scanner` crate adds.
//!
//! Copyright (c) 2019 Zachary Rice, and (c) 2026 whit3rabbit, under the MIT licence in `LICENSE-PATTERNS`.
//! Don't edit this file: `contrib/release/update_patterns.py {version}` wrote it.

use super::CredentialPattern;

#[rustfmt::skip]
pub(super) static PATTERNS: &[CredentialPattern] = &[
"""

# Rules with these endings find values that are public.
PUBLIC_ENDINGS = ("-id", "-pub-key", "-public-key", "-pub-api-key", "-browser-api-token")
# Rules with this prefix were converted from another scanner, without the checks that they rely on.
CONVERTED = "kingfisher."
# gitleaks demands this ending after most keys. In prose and in a permission rule, punctuation can follow too.
END_IN_CODE = r"""(?:[\x60'"\s;]|\\[nr]|$)"""
END_IN_TEXT = r"(?:[^\w-]|$)"


def download_rules(version: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch) / "Cargo.toml"
        manifest.write_text(
            '[package]\nname = "scratch"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[workspace]\n'
            f'[dependencies]\nsecrets_scanner = {{ version = "={version}", default-features = false }}\n'
        )
        metadata = subprocess.check_output(["cargo", "metadata", "--format-version=1", f"--manifest-path={manifest}"])
    crate = next(package for package in json.loads(metadata)["packages"] if package["name"] == "secrets_scanner")
    rules = Path(crate["manifest_path"]).parent / "assets/secrets-scanner.toml"
    return list(tomllib.loads(rules.read_text("utf-8"))["rules"])


def is_wanted(rule: Any) -> bool:
    """A rule with a `path` is only for files of some type, which Claude Code doesn't load."""
    return "path" not in rule and not rule["id"].startswith(CONVERTED) and not rule["id"].endswith(PUBLIC_ENDINGS)


def rust_string(text: str) -> str:
    if '"' not in text and "\\" not in text:
        return f'"{text}"'
    hashes = ""
    while f'"{hashes}' in text:
        hashes += "#"
    return f'r{hashes}"{text}"{hashes}'


def rust_strings(texts: list[str]) -> str:
    return f"&[{', '.join(map(rust_string, texts))}]"


def allowed(rule: Any, target: str | None) -> list[str]:
    lists = [allowlist for allowlist in rule.get("allowlists", []) if allowlist.get("regexTarget") == target]
    return [regex for allowlist in lists for regex in allowlist.get("regexes", [])]


def table_row(rule: Any) -> str:
    regex = rule["regex"]
    # With the wider ending, the generic pattern would take the start of any expression for a key.
    if not rule["id"].startswith("generic-"):
        regex = regex.replace(END_IN_CODE, END_IN_TEXT)
    stopwords = [word for allowlist in rule.get("allowlists", []) for word in allowlist.get("stopwords", [])]
    fields = {
        "kind": rust_string(rule["id"]),
        "regex": rust_string(regex),
        "keywords": rust_strings([keyword.lower() for keyword in rule.get("keywords", [])]),
        "min_entropy": float(rule.get("entropy", 0)),
        "secret_group": f"Some({rule['secretGroup']})" if "secretGroup" in rule else "None",
        "allowed_secrets": rust_strings(allowed(rule, None)),
        "allowed_matches": rust_strings(allowed(rule, "match")),
        "stopwords": rust_string(" ".join(stopwords)),
    }
    return f"    CredentialPattern {{ {', '.join(f'{name}: {value}' for name, value in fields.items())} }},\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="the release of secrets_scanner, such as 0.2.3")
    version = parser.parse_args().version
    rows = [table_row(rule) for rule in download_rules(version) if is_wanted(rule)]
    TABLE.write_text(HEADER.format(version=version) + "".join(rows) + "];\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
