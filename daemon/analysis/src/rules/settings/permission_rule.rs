//! Puts a mistaken permission rule into words, and works out the rules that take its place.

use ctxc_project::claude::permission_rule::{RuleDoubt, RuleFault, RuleMistake};

use crate::prose::excerpts::quotable;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;

/// The rules that hold for any command at all.
pub(super) const EVERY_COMMAND: [&str; 5] = ["Bash", "Bash(*)", "Bash(**)", "PowerShell", "PowerShell(*)"];

/// One rule can have several mistakes, each of which hides the next.
const MAX_STEPS: usize = 64;

/// The rules that take a mistaken one's place.
#[derive(Default)]
pub(crate) struct MendedRule {
    pub rules: Vec<String>,
    pub doubts: Vec<&'static str>,
}

/// Mends one mistake after the other. Returns `None` if the rule has none, or if mending any takes a guess.
pub(crate) fn mended(rule: &str, find_mistake: impl Fn(&str) -> Option<RuleMistake>) -> Option<MendedRule> {
    let mut mended = MendedRule::default();
    let mut pending = Vec::new();
    let mut mistake = Some(find_mistake(rule)?);
    for _ in 0..MAX_STEPS {
        if let Some(RuleMistake { replacements, doubt, .. }) = mistake {
            if replacements.is_empty() {
                return None;
            }
            mended.doubts.extend(doubt.map(doubt_text));
            pending.extend(replacements.into_iter().rev());
        }
        let Some(rule) = pending.pop() else { return Some(mended) };
        mistake = find_mistake(&rule);
        if mistake.is_none() && !mended.rules.contains(&rule) {
            mended.rules.push(rule);
        }
    }
    None
}

pub(crate) fn cause(mistake: &RuleMistake) -> Text {
    match &mistake.fault {
        RuleFault::NoSuchTool(name) => no_such_tool(quotable(name)),
        RuleFault::Unclosed => unclosed(),
        RuleFault::EmptyArgument => empty(),
        RuleFault::SeveralRules => several_rules(),
        RuleFault::PrefixIsLiteral => prefix_is_literal(),
        RuleFault::PrefixOnlyAtEnd => prefix_only_at_end(),
        RuleFault::NeedsDomain => needs_domain(),
        RuleFault::LiteralSign(sign) => is_literal(sign),
        RuleFault::BracesAreLiteral => braces_are_literal(),
        RuleFault::PathsBelongTo(tool) => paths_belong_to(*tool),
        RuleFault::NamesPrimaryParameter(name) => needs_no_name(name),
        RuleFault::ParameterInAllow => parameter_in_allow(),
        RuleFault::StarAfterColon => star_after_colon(),
        RuleFault::McpTakesNoArgument => mcp_takes_nothing(),
        RuleFault::WildcardInAllow => wildcard_in_allow(),
        RuleFault::OneSlash => one_slash(),
    }
}

pub(crate) fn advice(mistake: &RuleMistake) -> Text {
    match (&mistake.meant, &mistake.fault) {
        (Some(meant), _) => write(quotable(meant)),
        (None, RuleFault::SeveralRules) => one_each(),
        (None, RuleFault::WildcardInAllow) => name_each_tool(),
        (None, _) => remove_it(),
    }
}

fn doubt_text(doubt: RuleDoubt) -> &'static str {
    match doubt {
        RuleDoubt::HoldsForOtherTools => "The new rule holds for other tools too.",
        RuleDoubt::ValueLosesItsName => "Without its name, the value is matched as a command or a path.",
        RuleDoubt::MayBeOtherName => "The name may be that of a command or of another tool.",
        RuleDoubt::MayBeNote => "It may be a note rather than a rule.",
        RuleDoubt::TakenForCommand => "It is taken for a command.",
        RuleDoubt::TakenForPath => "It is taken for a path, and for a rule on reading.",
        RuleDoubt::HoldsForEveryUse => "The new rule holds for every use of the tool.",
        RuleDoubt::MayBeNewerParameter => "The name may be that of a parameter in a newer Claude Code.",
        RuleDoubt::SlashDependsOnFile => "`/` stands for the project only in the project's own settings.",
        RuleDoubt::MayBeNamePrefix => "`:*` may have been meant for any name that starts this way.",
        RuleDoubt::MayBeRegex => "`\\.` may be meant as in a regular expression.",
        RuleDoubt::MayBeFutureFolder => "It may be for a folder that the project doesn't have yet.",
    }
}

messages! {
    no_such_tool(name) {
        en: "there is no tool `{name}`",
        ko: "`{name}` 도구가 없음",
        ja: "`{name}` というツールはありません",
        zh: "不存在名为 `{name}` 的工具",
    }
    unclosed() {
        en: "it does not end with its closing parenthesis",
        ko: "닫는 괄호로 끝나지 않음",
        ja: "閉じ括弧で終わっていません",
        zh: "未以右括号结尾",
    }
    empty() {
        en: "it names no command or path",
        ko: "명령이나 경로가 비어 있음",
        ja: "コマンドやパスが空です",
        zh: "未写明命令或路径",
    }
    several_rules() {
        en: "it holds more than one rule",
        ko: "규칙이 둘 이상 들어 있음",
        ja: "複数のルールが入っています",
        zh: "其中包含多条规则",
    }
    one_each() {
        en: "Give each rule an entry of its own.",
        ko: "규칙마다 별도 항목으로 나누세요.",
        ja: "ルールごとに別の項目にしてください。",
        zh: "请将每条规则单独写成一项。",
    }
    prefix_is_literal() {
        en: "what stands before `:*` is taken letter for letter",
        ko: "`:*` 앞부분은 글자 그대로 해석됨",
        ja: "`:*` の前は文字どおりに解釈されます",
        zh: "`:*` 之前的内容会按字面匹配",
    }
    prefix_only_at_end() {
        en: "`:*` is a wildcard only at the end, so the colon is taken letter for letter",
        ko: "`:*`는 끝에서만 와일드카드이므로 콜론이 글자 그대로 해석됨",
        ja: "`:*` がワイルドカードになるのは末尾だけなので、コロンは文字どおりに解釈されます",
        zh: "`:*` 只在末尾才是通配符，因此冒号会按字面匹配",
    }
    needs_domain() {
        en: "WebFetch takes only `domain:` and a host",
        ko: "WebFetch에는 `domain:`과 호스트만 쓸 수 있음",
        ja: "WebFetch に書けるのは `domain:` とホストだけです",
        zh: "WebFetch 只接受 `domain:` 加主机名",
    }
    is_literal(sign) {
        en: "`{sign}` is taken as a part of the file's name",
        ko: "`{sign}` 부분이 파일 이름의 일부로 해석됨",
        ja: "`{sign}` はファイル名の一部として扱われます",
        zh: "`{sign}` 会被当作文件名的一部分",
    }
    braces_are_literal() {
        en: "braces are not expanded, so each choice needs a rule of its own",
        ko: "중괄호는 확장되지 않아 선택지마다 규칙이 필요함",
        ja: "波括弧は展開されないため、選択肢ごとにルールが必要です",
        zh: "花括号不会展开，每个选项都需要单独的规则",
    }
    paths_belong_to(tool) {
        en: "for this tool, Claude Code looks only at the paths in `{tool}(…)` rules",
        ko: "이 도구에 대해서는 `{tool}(…)` 규칙의 경로만 확인함",
        ja: "このツールでは `{tool}(…)` ルールのパスだけが参照されます",
        zh: "对于此工具，Claude Code 只检查 `{tool}(…)` 规则中的路径",
    }
    needs_no_name(parameter) {
        en: "a rule tests `{parameter}` without naming it",
        ko: "`{parameter}`은(는) 이름 없이 값만 써야 합니다",
        ja: "`{parameter}` は名前を付けず値だけを書きます",
        zh: "匹配 `{parameter}` 时不能写出参数名",
    }
    parameter_in_allow() {
        en: "only `deny` and `ask` can test a parameter",
        ko: "매개변수는 `deny`와 `ask`에서만 검사할 수 있습니다",
        ja: "パラメーターを調べられるのは `deny` と `ask` だけです",
        zh: "只有 `deny` 和 `ask` 能匹配参数",
    }
    remove_it() { en: "Remove it.", ko: "삭제하세요.", ja: "削除してください。", zh: "请删除它。" }
    star_after_colon() {
        en: "Claude Code skips a rule for this tool that has `:*` in it",
        ko: "Claude Code는 `:*`가 들어간 이 도구의 규칙을 건너뜁니다",
        ja: "Claude Code は `:*` を含むこのツールのルールを読み飛ばします",
        zh: "Claude Code 会跳过此工具中含有 `:*` 的规则",
    }
    mcp_takes_nothing() {
        en: "an MCP tool takes no pattern",
        ko: "MCP 도구에는 패턴을 쓸 수 없음",
        ja: "MCP ツールにパターンは付けられません",
        zh: "MCP 工具不接受模式",
    }
    wildcard_in_allow() {
        en: "`allow` takes a wildcard only after `mcp__SERVER__`",
        ko: "`allow`에서는 `mcp__SERVER__` 뒤에만 와일드카드를 쓸 수 있음",
        ja: "`allow` でワイルドカードを使えるのは `mcp__SERVER__` の後だけです",
        zh: "`allow` 只允许在 `mcp__SERVER__` 之后使用通配符",
    }
    name_each_tool() {
        en: "Name each tool or server, as in `Read` or `mcp__github__*`.",
        ko: "`Read`나 `mcp__github__*`처럼 도구나 서버를 하나씩 적으세요.",
        ja: "`Read` や `mcp__github__*` のように、ツールやサーバーを個別に書いてください。",
        zh: "请逐个写出工具或服务器，如 `Read` 或 `mcp__github__*`。",
    }
    one_slash() {
        en: "a path with one slash does not start at the root",
        ko: "슬래시가 하나인 경로는 루트에서 시작하지 않음",
        ja: "スラッシュ 1 つのパスはルートから始まりません",
        zh: "以单个斜杠开头的路径并不从根目录算起",
    }
}
