//! Permission rules that Claude Code skips, or that can match nothing.

use ctxc_project::claude::wiring::Wiring;

use crate::rules::name_lists::{letters, near_miss, quotable, write};
use crate::rules::prelude::*;

/// Those that take a path, with the tool whose rules decide for them.
const PATH_TOOLS: [(&str, &str); 8] = [
    ("Read", "Read"),
    ("Glob", "Read"),
    ("Grep", "Read"),
    ("LS", "Read"),
    ("Edit", "Edit"),
    ("Write", "Edit"),
    ("MultiEdit", "Edit"),
    ("NotebookEdit", "Edit"),
];

/// One rule can have several mistakes, each of which hides the next.
const MAX_STEPS: usize = 64;

pub(crate) struct Mistake {
    pub cause: Text,
    pub advice: Text,
    /// The rule as it works, where that is plain.
    pub meant: Option<String>,
    /// All the rules that say what it was to say. None where `meant` is a guess or an example.
    forms: Vec<String>,
    doubt: Option<&'static str>,
}

/// The rules that take a mistaken one's place.
#[derive(Default)]
pub(crate) struct Working {
    pub rules: Vec<String>,
    pub doubts: Vec<&'static str>,
}

impl Mistake {
    pub fn meaning(meant: String, cause: Text) -> Self {
        Self { cause, advice: write(quotable(&meant)), forms: vec![meant.clone()], meant: Some(meant), doubt: None }
    }

    fn unclear(cause: Text, advice: Text) -> Self {
        Self { cause, advice, meant: None, forms: Vec::new(), doubt: None }
    }

    pub fn doubted(self, doubt: &'static str) -> Self {
        self.doubted_if(true, doubt)
    }

    fn doubted_if(self, is_in_doubt: bool, doubt: &'static str) -> Self {
        Self { doubt: is_in_doubt.then_some(doubt), ..self }
    }

    fn guessed_if(self, is_guess: bool) -> Self {
        if is_guess { Self { forms: Vec::new(), ..self } } else { self }
    }

    /// `next` finds the mistakes that are left. `None` if mending any takes a guess.
    pub fn mended(self, next: impl Fn(&str) -> Option<Self>) -> Option<Working> {
        let (mut working, mut pending) = (Working::default(), Vec::new());
        let mut mistake = Some(self);
        for _ in 0..MAX_STEPS {
            if let Some(Self { forms, doubt, .. }) = mistake {
                forms.first()?;
                working.doubts.extend(doubt);
                pending.extend(forms.into_iter().rev());
            }
            let Some(rule) = pending.pop() else { return Some(working) };
            mistake = next(&rule);
            if mistake.is_none() && !working.rules.contains(&rule) {
                working.rules.push(rule);
            }
        }
        None
    }
}

/// Under a hook's `if`.
pub(crate) fn in_condition(rule: &str, known: &Wiring) -> Option<Mistake> {
    if rule == "*" {
        return Some(Mistake::meaning("Bash(git *)".to_owned(), no_such_tool(rule)).guessed_if(true));
    }
    // What a parameter does under `if` isn't known, so it is left as it is.
    let (tool, argument) = split(rule);
    if argument.and_then(|argument| Parameter::named_in(tool, argument, known)).is_some_and(|it| !it.is_primary) {
        return None;
    }
    in_any_rule(rule, known)
}

/// In `deny`, `ask` or `allow`.
pub(crate) fn in_list(list: &str, rule: &str, known: &Wiring) -> Option<Mistake> {
    let (tool, argument) = split(rule);
    if list == "allow" && tool.contains('*') && !tool.contains(':') && !pattern!(r"^mcp__[^*]+__").is_match(tool) {
        return Some(Mistake::unclear(wildcard_in_allow(), name_each_tool()));
    }
    if let Some(parameter) = argument.and_then(|argument| Parameter::named_in(tool, argument, known)) {
        return parameter.mistake(list);
    }
    let by_other_tool = || {
        let (path, decider) =
            (argument.filter(|path| *path != "*")?, decider_for(tool).filter(|decider| *decider != tool)?);
        let mistake = Mistake::meaning(format!("{decider}({path})"), paths_belong_to(decider));
        Some(mistake.doubted("The new rule holds for other tools too."))
    };
    let of_mcp = || {
        if let Some(server) = rule.strip_suffix(":*").filter(|server| server.starts_with("mcp__") && argument.is_none())
        {
            let meant = match server.trim_end_matches('_') {
                tool if tool.matches("__").count() > 1 => tool.to_owned(),
                server => format!("{server}__*"),
            };
            return Some(Mistake::meaning(meant, no_such_tool(quotable(rule))));
        }
        let is_dead =
            tool.starts_with("mcp__") && argument.is_some_and(|argument| list == "allow" || !argument.contains(':'));
        let is_for_all = matches!(argument, Some("" | "*" | ":*"));
        is_dead.then(|| Mistake::meaning(tool.to_owned(), mcp_takes_nothing()).guessed_if(!is_for_all))
    };
    in_any_rule(rule, known).or_else(by_other_tool).or_else(of_mcp)
}

/// A rule of the form `Tool(name:value)`, where the tool has a parameter of that name.
struct Parameter<'r> {
    tool: &'r str,
    name: &'r str,
    value: &'r str,
    is_primary: bool,
}

impl<'r> Parameter<'r> {
    fn named_in(tool: &'r str, argument: &'r str, known: &Wiring) -> Option<Self> {
        let parameters = known.parameters_of(tool)?;
        let (name, value) = argument.split_once(':')?;
        let name = name.trim();
        let is_primary = name == parameters.primary;
        // A newer version may have more. No file is named like these, but a command such as `pg_dump` is.
        let may_be_newer = is_spelt_as_parameter(name) && value != "*" && decider_for(tool).is_some();
        let is_parameter = is_primary || parameters.others.contains(name) || may_be_newer;
        // `Bash(timeout:*)` is also the prefix of a command.
        let is_prefix = value == "*" && decider_for(tool).is_none();
        (is_parameter && !is_prefix).then_some(Self { tool, name, value, is_primary })
    }

    fn mistake(&self, list: &str) -> Option<Mistake> {
        let Self { tool, name, value, is_primary } = *self;
        if is_primary {
            let mistake = Mistake::meaning(format!("{tool}({})", value.trim()), needs_no_name(name));
            return Some(
                mistake
                    .doubted("Without its name, the value is matched as a command or a path.")
                    .guessed_if(value.trim().is_empty()),
            );
        }
        if list == "allow" {
            // To Bash it is a command with a colon in it, which may be meant.
            decider_for(tool)?;
            return Some(Mistake::unclear(parameter_in_allow(), remove_it()));
        }
        // Claude Code takes `:*` for a misplaced prefix, and skips the rule. A space after the colon is ignored.
        if value.starts_with('*') && decider_for(tool).is_some() && tool != "Grep" {
            return Some(Mistake::meaning(format!("{tool}({name}: {value})"), star_after_colon()));
        }
        None
    }
}

fn is_spelt_as_parameter(name: &str) -> bool {
    pattern!("^[a-z]+(?:(?:_[a-z]+)+|(?:[A-Z][a-z]+)+)$").is_match(name)
}

fn in_any_rule(rule: &str, known: &Wiring) -> Option<Mistake> {
    let (tool, argument) = split(rule);
    if pattern!(r"^[A-Za-z]+(?:\([^()]*\))? *(?:,|\|\|?) *[A-Z][A-Za-z]+(?:[(,|]|$)").is_match(rule) {
        let forms = pattern!(r"[A-Za-z]+(?:\([^()]*\))?").find_iter(rule).map(|one| one.as_str().to_owned()).collect();
        let has_only_rules = pattern!(r"^(?:[A-Z][A-Za-z]+(?:\([^()]*\))?(?: *[,|]+ *|$))+$").is_match(rule);
        Some(Mistake { forms, ..Mistake::unclear(several_rules(), one_each()) }.guessed_if(!has_only_rules))
    } else if argument.is_none() && pattern!(r"^[A-Za-z_ -]+\(").is_match(rule) {
        let closed = rule.rfind(')').map_or_else(|| format!("{rule})"), |end| rule[..=end].to_owned());
        let loses_text = !closed.starts_with(rule.trim_end_matches([' ', ',', ';']));
        Some(Mistake::meaning(closed, unclosed()).guessed_if(loses_text))
    } else if !known.is_tool(tool) && !known.former_tools.contains(tool) && !tool.starts_with("mcp__") {
        of_tool(rule, known)
    } else {
        of_argument(tool, argument?)
    }
}

fn of_tool(rule: &str, known: &Wiring) -> Option<Mistake> {
    let (tool, argument) = split(rule);
    let with_name = |name: &str| argument.map_or_else(|| name.to_owned(), |argument| format!("{name}({argument})"));
    let leading_tool = pattern!("^([A-Za-z]+)[: ]+(.+)$")
        .captures(rule)
        .filter(|found| known.is_tool(&found[1]) || known.former_tools.contains(&found[1]));
    let meaning = |meant| Mistake::meaning(meant, no_such_tool(quotable(tool)));
    let mistake = if let Some(name) = near_miss(tool.trim(), known.tool_names()).filter(|_| !tool.contains('*')) {
        // A bare `grep` may as well be the command.
        let is_plain = argument.is_some() && letters(tool.trim()) == letters(name);
        meaning(with_name(name)).doubted_if(!is_plain, "The name may be that of a command or of another tool.")
    } else if let Some(found) = leading_tool {
        meaning(format!("{}({})", &found[1], &found[2])).doubted("It may be a note rather than a rule.")
    } else if rule.starts_with(['#', '_']) || rule.starts_with("//") && rule.contains(' ') || rule.trim().is_empty() {
        // A comment, as far as JSON allows one.
        return None;
    } else if argument.is_none() && rule.contains(' ') {
        let is_command = pattern!(r"^[a-z][\w.-]* (?:.*[-*/]|\S+$)").is_match(rule);
        meaning(format!("Bash({rule})")).doubted("It is taken for a command.").guessed_if(!is_command)
    } else if argument.is_none() && rule.contains(['/', '.']) {
        meaning(format!("Read({rule})")).doubted("It is taken for a path, and for a rule on reading.")
    } else if tool.starts_with(|c: char| c.is_ascii_lowercase()) {
        meaning(format!("Bash({tool} *)")).guessed_if(true)
    } else {
        // A newer version may have it.
        return None;
    };
    Some(mistake)
}

fn of_argument(tool: &str, argument: &str) -> Option<Mistake> {
    let instead = |argument: &str, cause| Some(Mistake::meaning(format!("{tool}({argument})"), cause));
    match tool {
        _ if argument.is_empty() || argument == ":*" => Some(
            Mistake::meaning(tool.to_owned(), empty())
                .doubted("The new rule holds for every use of the tool.")
                .guessed_if(argument.is_empty()),
        ),
        // Elsewhere the colon may belong to a name, as in `npm run test:* --ci`.
        "Bash"
            if pattern!(r"^(?:[A-Za-z0-9_-]+|(?:git|gh|rm|sudo|kubectl|terraform)(?: [A-Za-z0-9_-]+)+):\*[^*]")
                .is_match(argument) =>
        {
            let may_be_newer = argument.split(':').next().is_some_and(is_spelt_as_parameter);
            let mistake = instead(&argument.replace(":*", " *"), prefix_only_at_end())?;
            Some(mistake.doubted_if(may_be_newer, "The name may be that of a parameter in a newer Claude Code."))
        }
        "Bash" => {
            let prefix = argument.strip_suffix(":*")?;
            let is_off = prefix.trim() != prefix || pattern!(r"[A-Za-z0-9=-]\*$").is_match(prefix);
            let command = prefix.trim();
            let glob = if command.ends_with('*') { command.to_owned() } else { format!("{command} *") };
            instead(&glob, prefix_is_literal()).filter(|_| is_off)
        }
        "WebFetch" if argument != "*" => {
            let address = argument.strip_prefix("domain:");
            let host = address.unwrap_or(argument).rsplit("://").next()?.split('/').next()?;
            // As in `WebFetch(prompt:*secret*)`, which settings can't have.
            let host = if pattern!(r"^[a-z_]+:[^0-9]").is_match(host) { "example.com" } else { host };
            let is_off = address.is_none_or(|address| address.contains("://"));
            // A rule for one page can't be written.
            let is_whole_host =
                pattern!(r"^(?:(?:domain|url):)?(?:https?://)?[\w*-]+(?:\.[\w-]+)+(?:/\**)?$").is_match(argument);
            Some(instead(&format!("domain:{host}"), needs_domain()).filter(|_| is_off)?.guessed_if(!is_whole_host))
        }
        _ if decider_for(tool).is_some() => of_path(tool, argument),
        _ => None,
    }
}

fn of_path(tool: &str, path: &str) -> Option<Mistake> {
    let rule = |path: &str| format!("{tool}({path})");
    let instead = |path: &str, cause| Mistake::meaning(rule(path), cause);
    if let Some(variable) = pattern!(r"^\$\{?(HOME|CLAUDE_PROJECT_DIR|PWD)\}?/").captures(path) {
        let start = if &variable[1] == "HOME" { "~/" } else { "/" };
        let mistake =
            instead(&format!("{start}{}", &path[variable[0].len()..]), is_literal(variable[0].trim_end_matches('/')));
        Some(mistake.doubted_if(start == "/", "`/` stands for the project only in the project's own settings."))
    } else if let Some(braces) = pattern!(r"\{([^{},]*,[^{}]*)\}").captures(path) {
        let forms: Vec<_> = braces[1].split(',').map(|one| rule(&path.replacen(&braces[0], one.trim(), 1))).collect();
        let first = Mistake::meaning(forms[0].clone(), braces_are_literal());
        Some(Mistake { forms, ..first })
    } else if let Some(prefix) = path.strip_suffix(":*") {
        let mistake = instead(if prefix.is_empty() { "**" } else { prefix }, is_literal(":*"));
        Some(mistake.doubted("`:*` may have been meant for any name that starts this way."))
    } else if pattern!(r"[A-Za-z0-9]\\+[A-Za-z0-9.]").is_match(path) && !path.contains(":\\") {
        let mistake = instead(&pattern!(r"\\+").replace_all(path, "/"), is_literal("\\"));
        Some(mistake.doubted_if(path.contains("\\."), "`\\.` may be meant as in a regular expression."))
    } else if path.starts_with([' ', '"', '\'']) {
        Some(instead(path.trim_matches([' ', '"', '\'']), is_literal(&path[..1])))
    } else {
        None
    }
}

fn decider_for(tool: &str) -> Option<&'static str> {
    PATH_TOOLS.iter().find(|(name, _)| *name == tool).map(|(_, decider)| *decider)
}

fn split(rule: &str) -> (&str, Option<&str>) {
    let call = rule.strip_suffix(')').and_then(|call| call.split_once('('));
    call.map_or((rule, None), |(tool, argument)| (tool, Some(argument)))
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
}
