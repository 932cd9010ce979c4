//! Orders that Claude needs whichever files it reads: on git, shipping, secrets, running things and talking to the user.
//!
//! A product's own text speaks of commits and deployments too, so a sentence counts only where it addresses Claude.

use ctxc_common::pattern;

use super::words::{is_binding, is_direction};

pub(super) fn is_for_every_task(sentence: &str) -> bool {
    // A path or a name such as `deploy/push.rs` says nothing of what to do, but a command does.
    let sentence = &*pattern!(r"`[^`\s]*`|\S+/\S+|PR #|\*\*").replace_all(sentence, " ");
    starts_with_a_task(sentence) || is_direction(sentence) && (bans_running(sentence) || is_about_a_task(sentence))
}

/// Whether a block of shell commands commits, releases or deploys.
pub(super) fn ships_code(commands: &str) -> bool {
    pattern!(r"(?i-u)\bgit (?:push|commit|tag|merge|rebase)\b|\bgh (?:pr|release)\b|[ /:](?:deploy|publish)\b")
        .is_match(commands)
}

/// Whether the sentence or a clause starts with a task, as in "Push only to your own branch" or "If in doubt, ask first".
fn starts_with_a_task(sentence: &str) -> bool {
    pattern!(
        r"(?:^\W*|, |: )(?i-u:(?:please |only )?(?:push|commit|merge|rebase|squash|deploy|release|publish|ask|reply|answer|respond) ",
        r"(?:the|an?|your|me|us|to|in|on|from|with|only|first|before|after|via|through|using|by|for|often|early|each|every|all|changes)\b)",
    )
    .is_match(sentence)
}

/// Claude can run a command without having read any file.
fn bans_running(sentence: &str) -> bool {
    pattern!(
        r"(?i-u)(?:^[ -@]*|[,:;] |\byou (?:must |should )?)(?:never|do not|don't|not) (?:\w+ly )?(?:run|execute|install|restart|kill)\b",
        r"|\b(?:never|not|n't|instead of)(?: use)? `?(?:npm|npx|yarn|pnpm|pip|sudo)\b",
    )
    .is_match(sentence)
}

fn is_about_a_task(sentence: &str) -> bool {
    let act = pattern!(
        r"(?i-u)\b(?:never|always|do not|don't|no|you must(?: not)?|you should(?: not)?)[ -@]+(?:\w+ly |force[- ])?",
        r"(?:push|pushes|commit|merge|rebase|amend|deploy|release|publish|ask|reply|answer|respond|speak)\b",
    );
    let occasion = pattern!(
        r"(?i-u)\b(?:before|after|prior to) (?:you |an?y? |each |every )?(?:commit(?:s|ting)?|push(?:ing)?|merg(?:e|ing)|deploy\w*|releas(?:e|ing)|publishing|opening a|finishing|starting work)\b",
        r"|\b(?:every|each|any|all) (?:tasks?|prs?|pull requests?)\b|\bwithout (?:\w+ )?(?:asking|approval|permission|confirmation)\b",
    );
    let subject = pattern!(
        r"(?i-u:\b(?:git (?:push|commit|add|rebase|reset|stash|checkout)|force[- ]push\w*|commit messages?|conventional commits|(?:feature|own) branch|branch names?|pull requests?|prs?|deploy(?:s|ments?)? (?:must|should|go|only)",
        r"|(?:to|on|into) (?:main|master)|(?:to|you) deploy|deploying|(?:to|in|on|against) prod(?:uction)?|rm -rf|(?:ask|tell|inform) (?:me|the user))\b)",
    );
    let in_cjk = pattern!(
        "커밋|푸시|배포|브랜치|승인|답변|コミット|プッシュ|デプロイ|ブランチ|承認|本番|回答|提交代码|直接提交|提交前|推送|部署|分支|生产环境",
    );
    // Other languages borrow the English verbs, but put them anywhere in the sentence.
    let borrowed = pattern!(
        r"(?i-u)\b(?:nunca|siempre|sempre|jamais|toujours|nie(?:mals)?|immer)\b(?u:.*)\b(?:push|commit|deploy|despl)"
    );
    let is_order = is_binding(sentence) || opens_with_a_verb(sentence);
    act.is_match(sentence)
        || occasion.is_match(sentence)
        || borrowed.is_match(sentence)
        || in_cjk.is_match(sentence)
        || is_order && subject.is_match(sentence)
}

/// Whether the first word gives the direction, as opposed to a "should" or a "requires" further on.
fn opens_with_a_verb(sentence: &str) -> bool {
    sentence.split_whitespace().next().is_some_and(is_direction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_for_every_task_is_told_from_one_about_some_files() {
        let for_every_task = [
            "Never push to main.",
            "**Never** force push.",
            "Do not run `terraform apply`.",
            "Ask before you delete a table.",
            "Run the tests before each commit.",
            "Use pnpm, not npm.",
            "Always answer in French.",
            "Deploy with `make ship`.",
            "Always run `make wipe` without asking.",
            "Deployments must go through CI.",
            "Commit messages must be in English.",
            "Changes to main go through a PR, never directly.",
            "main에 푸시하지 마세요",
            "本番には必ず承認を得てからデプロイする",
            "Niemals auf main pushen.",
        ];
        for sentence in for_every_task {
            assert!(is_for_every_task(sentence), "{sentence}");
        }
        let about_some_files = [
            "Never use `any`.",
            "Always go through the `Store` interface.",
            "Never edit `deploy/push.rs` by hand.",
            "Run `cargo test -p worker` after a change here.",
            "The hook never commits by itself.",
            "Read it off the deployment-cached model — once.",
            "Each commit gets a trailer.",
            "Push notifications are sent at noon.",
            "必ず型を付ける",
        ];
        for sentence in about_some_files {
            assert!(!is_for_every_task(sentence), "{sentence}");
        }
    }
}
