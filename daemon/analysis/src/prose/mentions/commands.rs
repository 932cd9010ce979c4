//! Package scripts, make targets and just recipes, where they are written as commands.

use ctxc_common::pattern;
use ctxc_syntax::manifest::TaskRunner;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;

use super::context::MentionContext;

pub(crate) struct CommandMention {
    pub runner: TaskRunner,
    pub name: Box<str>,
    /// The command as written, from the program to the name.
    pub written: Box<str>,
    pub span: Span,
    /// The name may also be a subcommand or an installed program, as in `pnpm install` or `bun run tsc`.
    pub may_be_other: bool,
}

pub(super) fn find(prose: &Prose) -> Vec<CommandMention> {
    let text = &*prose.source.text;
    let fences = prose.outline.fenced_code.iter().filter(|fence| has_project_commands(&text[(*fence).clone()]));
    let code = fences.chain(&prose.outline.inline_code);
    let command = pattern!(
        r"(?m)(?:^[ \t`]*(?:[$>] )?|(?:&&|;|\|\|) +)(?:[A-Z_]+=\S* +)*((?:npm|pnpm|yarn|bun|make|just) [^`;&|#\r\n]+)"
    );
    let lines = code.flat_map(|code| {
        let found = command.captures_iter(&text[code.clone()]).filter_map(|found| found.get(1));
        found.map(|line| (code.start + line.start(), line.as_str()))
    });
    let mut found =
        prose.exceeded.take(Limit::Mentions, lines.filter_map(|(start, line)| command_mention(start, line)));
    found.retain(|command| !is_ruled_out(&MentionContext::new(prose, &command.span)));
    found.sort_by_key(|command| command.span.start);
    found
}

/// Whether a fenced block is for a shell that runs in this project.
fn has_project_commands(fence: &str) -> bool {
    let for_shell = pattern!(r"(?i-u)\A[`~]+ *(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|cmd|text)?[ \r]*\n");
    // After a clone, the commands are another repository's.
    let leaves_project = pattern!(r"git clone|\bcd +(?:\.\./|[~/<$])");
    for_shell.is_match(fence) && !leaves_project.is_match(fence)
}

/// Reads a command line that stands at the byte `start` of the text.
fn command_mention(start: usize, line: &str) -> Option<CommandMention> {
    let script = pattern!(
        r"^(?:npm|pnpm|yarn|bun)(?: +(?:-[rws]|--silent|(?:--filter|-F|--prefix|--cwd|-C)[ =]\S+))*(?<run> +run(?:-script)?)?(?: +(?:-s|--silent))? +(?<name>\S+)"
    );
    let task = pattern!(r"^(?:make|just)(?: +(?:-[sBk]|-j[0-9]*|-C +\S+|[A-Z_]+=\S*))* +(?<name>\S+)");
    let (runner, found) = match line.split(' ').next()? {
        "make" => (TaskRunner::Make, task.captures(line)?),
        "just" => (TaskRunner::Just, task.captures(line)?),
        _ => (TaskRunner::Npm, script.captures(line)?),
    };
    let name = &found["name"];
    let written = &found[0];
    let is_name = pattern!(r"^[A-Za-z][A-Za-z0-9_-]*(?::[A-Za-z0-9_-]+)*$").is_match(name);
    let is_sample =
        pattern!(r"^(?:(?:my|your)[-_].*|.*[-_]name|[A-Z_]+|name|script|target|recipe|command|task|foo|bar|x+)$")
            .is_match(name);
    // `make sure that it works` is prose, even in a block of code.
    let is_prose = runner == TaskRunner::Make && pattern!(r"^(?:sure|an?|the|changes|it)$").is_match(name);
    if !is_name || is_sample || is_prose || line.contains("--if-present") {
        return None;
    }
    let is_only_script = found.name("run").is_some() && (line.starts_with("npm") || line.starts_with("pnpm"));
    Some(CommandMention {
        runner,
        name: name.into(),
        written: written.into(),
        span: start..start + written.len(),
        may_be_other: runner == TaskRunner::Npm && !is_only_script && !name.contains(':'),
    })
}

/// Whether the command is said to be gone, only an example, one of several choices, or not to be run.
fn is_ruled_out(context: &MentionContext) -> bool {
    context.says_it_is_gone()
        || context.is_example()
        || pattern!(r"\b(?:like|not|never|no|or)\b|n't\b|❌").is_match(context.before)
}

#[cfg(test)]
mod tests {
    use ctxc_syntax::markdown::prose::ReadAs;

    use super::*;

    fn names(text: &str) -> Vec<Box<str>> {
        find(&Prose::new(text.as_bytes(), ReadAs::Instructions)).into_iter().map(|command| command.name).collect()
    }

    #[test]
    fn only_what_is_written_as_a_command() {
        for text in [
            "Run `npm run lint -- --fix`.",
            "```sh\n$ cd web && CI=1 pnpm --filter a lint # all\r\n```",
            "`make -C web lint`",
        ] {
            assert_eq!(names(text), ["lint".into()], "{text}");
        }
        let texts = [
            "Always make lint pass, and just ask.",
            "`npm run <script>`, `npm run test:*`, `make VERSION=1`, `bun run a.ts`",
            "```js\nmake lint\n```",
            "```\ngit clone x\nmake lint\n```",
            "Don't run `npm run lint`.",
        ];
        for text in texts {
            assert_eq!(names(text), [], "{text}");
        }
    }
}
