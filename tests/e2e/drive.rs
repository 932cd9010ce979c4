//! A drive that hangs or fails on command, for the programs that are started on it.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::sandbox::{Sandbox, succeeded, wait_for};

#[derive(Clone, Copy)]
pub enum Trouble {
    StatHangs,
    OpenHangs,
    OpenFails,
    /// Between writing a staged file and putting it in place.
    SyncHangs,
}

impl Trouble {
    fn control_file(self) -> &'static str {
        match self {
            Self::StatHangs => "drive/hang-stat",
            Self::OpenHangs => "drive/hang-open",
            Self::OpenFails => "drive/fail-open",
            Self::SyncHangs => "drive/hang-sync",
        }
    }
}

pub struct Drive<'a>(&'a Sandbox);

impl<'a> Drive<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        sandbox.write("drive/drive.c", include_str!("drive.c"));
        let flags = ["-shared", "-fPIC", "-o", "drive.so", "drive.c"];
        succeeded(sandbox.program("cc").args(flags).current_dir(sandbox.path("drive")));
        Self(sandbox)
    }

    pub fn ctxc(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.ctxc(arguments);
        command.env("LD_PRELOAD", self.0.path("drive/drive.so")).env("DRIVE", self.0.path("drive"));
        command
    }

    pub fn start_daemon(&self) {
        succeeded(&mut self.ctxc(&["daemon", "start"]));
    }

    /// For every path that has `part` in it.
    pub fn start(&self, trouble: Trouble, part: &str) {
        self.0.write(trouble.control_file(), part);
    }

    pub fn end(&self, trouble: Trouble) {
        self.0.remove(trouble.control_file());
    }

    /// How often `call` (`open` or `hangs`) has happened for a path with `part` in it.
    pub fn count(&self, call: &str, part: &str) -> usize {
        let log = fs::read_to_string(self.0.path("drive/log")).unwrap_or_default();
        log.lines().filter(|line| line.starts_with(call) && line.contains(part)).count()
    }

    pub fn wait_until_hung(&self, part: &str) {
        wait_for(|| self.count("hangs", part) > 0);
    }
}
