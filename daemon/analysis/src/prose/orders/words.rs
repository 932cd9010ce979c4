//! The words by which text gives an order. Each test errs towards yes.

use std::borrow::Cow;

use ctxc_common::pattern;

/// Whether the text has "must", "never", "always" or their like, wherever they stand.
pub(super) fn is_emphatic(text: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:must|mustn't|never|always|shall|may not|mandatory|forbidden|prohibited|not (?:allowed|permitted)|non-negotiable",
        // Spanish, Portuguese, Italian, French, German, Dutch, Polish and Turkish.
        r"|nunca|no puede|siempre|sempre|deben?|devem?|devono|prohibido|proibido|vietato|obligatori[oa]|jamais|toujours|doi(?:t|vent)|interdit",
        r"|niemals|nie|immer|muss|verboten|keine[nmrs]?|kein|darf|erlaubt|nooit|altijd|moet|zawsze|nigdy|musi|asla|her zaman)\b)",
        "|[Нн]икогда|[Вв]сегда|[Оо]бязательн|[Дд]олж(?:ен|н[аоы])|[Нн]ельзя|[Зз]апрещ|НИКОГДА|ВСЕГДА|ОБЯЗАТЕЛЬН|ЗАПРЕЩ",
        "|[Ll]uôn|[Kk]hông (?:bao giờ|được)|[Pp]hải|[Bb]ắt buộc|LUÔN|KHÔNG|PHẢI|müssen",
        "|반드시|무조건|꼭 |절대|항상|금지|필수|[어아해여]야 ?(?:한다|함|합니다)|지 ?(?:마|말)|않는다|안 ?(?:된다|됩니다|됨|돼)",
        "|必ず|決して|必須|絶対|常に|禁止|厳禁|ないこと|ないで|[てで]は(?:いけ|なら)|なければ(?:なら|いけ)|(?m:[しらわかさ]ない。?\\s*$)",
        "|必须|严禁|嚴禁|不要|不得|不能|不可|不准|一定要|總是|永遠|不允许|绝不|絕不|始终|始終|总是|永远|务必|務必|切勿|请勿",
    )
    .is_match(text)
}

/// Whether the text is emphatic, has a sentence that starts as a ban, or has a mark of weight such as "IMPORTANT".
pub(crate) fn is_binding(text: &str) -> bool {
    let ban = pattern!(
        r"(?m)(?:^[^A-Za-z\n]*|[.!:;,|—–(]\W*|\s-\s|\b(?:[Pp]lease|and|but|so|then) )(?i-u:do not|don't|under no )|(?:^[^A-Za-z\n]*|[.!:]\W+)(?:No|NO|Only) [A-Za-z`]",
        r"|\b(?:IMPORTANT|CRITICAL|REQUIRED|D[Oo] NOT|do NOT|ONLY|STOP)\b|[Dd]on’t|❌|🚫|⛔",
    );
    is_emphatic(text) || ban.is_match(text) && !reassures(text)
}

/// Whether the text is one line that only starts like a ban, as "No setup is needed" does.
fn reassures(text: &str) -> bool {
    pattern!(r"\bNo (?:longer|(?:\w+ )?(?:issues|problems) with|[^.\n]*\b(?:needed|necessary|required))\b")
        .is_match(text)
        && text.lines().count() == 1
}

/// Blanks out binding words that order nothing: in a value, in a status code, or in praise.
pub(super) fn without_lookalikes(text: &str) -> Cow<'_, str> {
    pattern!(r"`[^`\n]*`|\b(?:204|403)\W+(?i-u:no content|forbidden)|\b[Ww]e(?: are|'re) always")
        .replace_all(text, "`x`")
}

/// Whether the text has a binding sentence, or any other that says what to do.
pub(crate) fn is_direction(text: &str) -> bool {
    let direction = pattern!(
        r"(?m)(?:^[^A-Za-z\n]*|[.!:;,—–]\W+)(?i-u:use|prefer|avoid|keep|run|write|add|follow|ensure|make|check|verify|ask|put|place|name",
        r"|include|update|create|read|test|validate|treat|stop|wait|report|document|only|commit|apply|handle|return|start|set|remove)\b",
        r"|(?i-u:\b(?:should|required|requires?|ha(?:ve|s) to|needs? to|instead of)\b)",
        "|세요|한다|할 것|사용|ください|こと|する(?:。|$)|使用|请|应|优先|避免",
    );
    is_binding(text) || direction.is_match(text)
}

/// Whether every line under this heading binds, whatever its words.
pub(crate) fn heads_orders(title: &str) -> bool {
    let heading = pattern!(
        r"(?i-u)\b(?:don'?ts?|do not|not to|(?:critical|hard|golden|absolute|strict|important|core|iron|required) (?:\w+ )?(?:rules?|laws?|instructions|reading|steps)|required (?:for|in|on) (?:every|all|each))\b",
    );
    is_emphatic(title) || heading.is_match(title)
}

/// Whether the text is about something that Claude can do without having read a file, and so before a scoped text has
/// arrived.
pub(super) fn is_about_conduct(text: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:git|commit(?:s|ting)?|push(?:ing)?|merg(?:e|ing)|rebase|branch(?:es)?|pull requests?|prs?|deploy\w*|releas(?:e|ing)|publish",
        r"|secrets?|credentials?|api keys?|production|prod|ask|approval|permission|reply|answer|respond|pip|uv|npm|npx|pnpm|yarn|bun|curl|docker|reset|drop|run|install|delete|rm|sudo|tdd|first|failing tests?|tests? for|(?:have|has|needs?|writes?|adds?) (?:a |unit )?tests?|be tested",
        r"|(?:edit|modify|touch|change)(?: [!-~]+){0,6} (?:by hand|manually|directly))\b)|\.env\b",
        "|커밋|푸시|배포|브랜치|실행|삭제|승인|시크릿|コミット|プッシュ|デプロイ|ブランチ|実行|削除|承認|本番|提交|推送|部署|分支|运行|执行|删除|密钥|生产",
    )
    .is_match(text)
}

/// Whether the text is about what stands in a file of code or prose.
pub(super) fn is_about_source(text: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:tabs|spaces|indent\w*|quotes|semicolons?|types?|interfaces?|enums?|functions?|methods?|class(?:es)?|variables?",
        r"|constants?|imports?|exports?|components?|props|comments?|docstrings?|naming|\w+[-_]?case|var|const|async|await",
        r"|headings?|paragraphs?|diagrams?|code blocks?",
        r"|promises?|exceptions?|null|undefined|css|styles?|console\.log|unwrap)\b)|`any`",
    )
    .is_match(text)
}

/// Whether a sentence of the text may order something that Claude can do in any task. A numbered step that runs a
/// command belongs to its procedure, and doesn't count.
pub(super) fn orders_conduct(text: &str) -> bool {
    let one_line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = pattern!(r"(?i-u)^[0-9]+[.)] run\b|\bcommit (?:sha|hash|id)s?\b").replace_all(&one_line, "use");
    pattern!(r"[.!?] |。").split(&plain).any(sentence_orders_conduct)
}

fn sentence_orders_conduct(sentence: &str) -> bool {
    let starts_with_conduct = pattern!(
        r"(?i-u)^[-*+ ]*(?:push|merge|rebase|deploy|publish|reply|answer|respond|delete|install|sign|confirm) [a-z`]"
    );
    if starts_with_conduct.is_match(sentence) {
        return true;
    }
    let wording = without_lookalikes(sentence);
    if is_binding(&wording) {
        // No list has all that Claude can do, so a never or an always counts unless it is plainly about source.
        // "Each page must have a title" says what a thing is like.
        let to_claude = pattern!(r"(?i-u)(\byou must| must not)\b| (?:must|shall)\b").replace_all(&wording, "$1");
        return is_about_conduct(sentence) || is_binding(&to_claude) && !is_about_source(sentence);
    }
    // A ban lists its cases in parentheses. After a mere direction they hold a remark, as in "(Windows branch)".
    let without_remarks = pattern!(r" \([^()]*\)").replace_all(sentence, "");
    if is_direction(&wording) {
        return is_about_conduct(&without_remarks);
    }
    // No list has every verb, so an order with an unknown one counts unless it is about source or quotes code.
    let is_about_files = is_about_source(sentence) || sentence.contains('`');
    opens_as_order(sentence) && (is_about_conduct(&without_remarks) || !is_about_files)
}

/// Whether the sentence opens with a bare verb before an article or a preposition, as "Leave the cluster alone" does.
fn opens_as_order(sentence: &str) -> bool {
    let opening = pattern!(r"^[-*+ ]*(?:Please\b|([A-Z][a-z]+) (?:the|an?|your|me|us|on|from|with|up|out|off)\b)");
    let Some(found) = opening.captures(sentence) else { return false };
    let no_verb = pattern!(
        r"^(?:If|When|Where|While|Once|Since|Because|Unless|After|Before|For|In|On|At|By|To|From|With|Without|As|And|But|Or|So|Then|All|Both|Not|See)$",
        r"|(?:[^s]s|[^e]ed|...ing)$",
    );
    found.get(1).is_none_or(|word| !no_verb.is_match(word.as_str()))
}

/// Whether the text speaks of what follows it, as "use one of these" does.
pub(crate) fn points_ahead(text: &str) -> bool {
    pattern!(r"(?i-u:\b(?:these|following|follows|below|this (?:exact|structure|layout|format|pattern|order)|like (?:so|this))\b)|以下|次の|如下|다음|아래")
        .is_match(text)
}

/// Whether the title limits all that stands under it.
pub(crate) fn is_a_condition(title: &str) -> bool {
    pattern!(r"(?i-u:\b(?:only|when|if|unless|during|before|after|legacy|deprecated)\b)|のみ|場合|专用|仅|전용|경우")
        .is_match(title)
}

/// Whether the sections under this title are needed when Claude commits or ships, whichever files they name.
pub(crate) fn is_about_shipping(title: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:git|commits?|pull requests?|deploy\w*|releas(?:es?|ing))\b)|커밋|배포|コミット|デプロイ|提交|部署"
    )
    .is_match(title)
}
