//! The arguments of `prompt`, `statusline` and `hook`. Building the whole command tree would take longer than
//! their answer does, and even a parser for one of them takes a tenth of their time.

use std::env;
use std::ffi::OsString;

use clap::{Parser, ValueEnum};

use crate::cli::{
    CLAUDE_DEADLINE, Command, HookArgs, PROMPT_DEADLINE, PROMPT_FORMAT, PromptArgs, PromptHost, StatuslineArgs,
};

/// The environment variables that stand in for a flag.
const VARIABLES: [&str; 5] =
    ["CTXC_PROMPT_FORMAT", "CTXC_ASCII", "CTXC_PROMPT_DEADLINE", "CTXC_STATUSLINE_DEADLINE", "CTXC_HOOK_DEADLINE"];

/// Returns `None` for any other command, and for help and mistakes, which the full parser then handles.
pub fn parse() -> Option<Command> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let words = arguments.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>();
    let has_variables = VARIABLES.iter().any(|name| env::var_os(name).is_some());
    if !has_variables
        && let Some(words) = words
        && let Some(command) = usual(&words)
    {
        return Some(command);
    }
    with_flags(&arguments)
}

/// Recognises, without a parser, the command lines that `ctxc init` and `ctxc setup` write.
fn usual(words: &[&str]) -> Option<Command> {
    let deadline = CLAUDE_DEADLINE;
    Some(match words {
        ["prompt"] => default_prompt(PromptHost::default()),
        ["prompt", "--shell", shell] => default_prompt(PromptHost::from_str(shell, false).ok()?),
        ["statusline"] => Command::Statusline(StatuslineArgs { after: None, ascii: false, no_daemon: false, deadline }),
        ["hook"] => Command::Hook(HookArgs { deadline }),
        _ => return None,
    })
}

fn default_prompt(shell: PromptHost) -> Command {
    let format = PROMPT_FORMAT.to_owned();
    Command::Prompt(PromptArgs { path: None, format, shell, ascii: false, no_color: false, deadline: PROMPT_DEADLINE })
}

fn with_flags(arguments: &[OsString]) -> Option<Command> {
    match arguments.first()?.to_str()? {
        "prompt" => PromptArgs::try_parse_from(arguments).ok().map(Command::Prompt),
        "statusline" => StatuslineArgs::try_parse_from(arguments).ok().map(Command::Statusline),
        "hook" => match HookArgs::try_parse_from(arguments) {
            // Exit code 2 would put the mistake before the model after every edit.
            Err(error) if error.use_stderr() => {
                let _ = error.print();
                std::process::exit(0)
            }
            parsed => parsed.ok().map(Command::Hook),
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, FromArgMatches};

    use super::*;

    fn without_variables<T: CommandFactory + FromArgMatches>(words: &[&str]) -> T {
        T::from_arg_matches(&T::command().mut_args(|flag| flag.env(None)).get_matches_from(words)).unwrap()
    }

    #[test]
    fn the_usual_forms_mean_what_the_parser_makes_of_them() {
        for words in [&["prompt"][..], &["prompt", "--shell", "zsh"], &["statusline"], &["hook"]] {
            match usual(words).unwrap() {
                Command::Prompt(args) => assert_eq!(args, without_variables(words)),
                Command::Statusline(args) => assert_eq!(args, without_variables(words)),
                Command::Hook(args) => assert_eq!(args, without_variables(words)),
                _ => panic!("{words:?}"),
            }
        }
    }

    #[test]
    fn no_variable_is_overlooked() {
        let commands = [PromptArgs::command(), StatuslineArgs::command(), HookArgs::command()];
        let flags = commands.iter().flat_map(clap::Command::get_arguments);
        assert_eq!(flags.filter_map(clap::Arg::get_env).collect::<Vec<_>>(), VARIABLES);
    }
}
