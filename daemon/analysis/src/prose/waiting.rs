//! The places where a prompt tells the agent itself to ask a person, or to wait for one.

use ctxc_common::pattern;
use ctxc_common::pattern::Pattern;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;

use super::quotes::lead_in;

/// How far around a phrase its meaning is looked for.
const CONTEXT_BYTES: usize = 200;

/// Returns the orders to ask or to wait, in order of appearance.
pub(crate) fn orders_to_wait(prose: &Prose) -> Vec<Span> {
    let mut spans = Vec::new();
    for span in prose.matches(plain_orders()) {
        if PhraseInContext::at(prose, &span).is_an_order() {
            spans.push(span);
        }
    }
    for span in prose.matches(pattern!(r"\basks?\b")) {
        let phrase = PhraseInContext::at(prose, &span);
        if phrase.asks_for_an_answer() && phrase.is_an_order() {
            spans.push(span);
        }
    }
    for span in prose.matches(without_approval()) {
        if PhraseInContext::at(prose, &span).is_a_limit() {
            spans.push(span);
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

/// Whether an order asks only in case of doubt, or only holds the agent back without approval.
/// Such a question simply goes back to the caller, and such a limit is simply kept.
pub(crate) fn is_for_doubts(order: &str) -> bool {
    pattern!(r"(?i-u)clarif|unsure|uncertain|unclear|ambigu|in doubt|vague|missing|not provided|without")
        .is_match(order)
}

/// Whether the prompt says what to do as a subagent, which shows that it is also meant for a session of its own.
pub(crate) fn has_subagent_fallback(prose: &Prose) -> bool {
    let fallback = pattern!(
        r"\b(?:if|when) (?:you are |you're )?(?:run|running|spawned|invoked|called) as an? (?:task )?sub-?agent\b"
    );
    // Few prompts have the word at all, and it is far quicker to search for than the pattern.
    (prose.lower.contains("subagent") || prose.lower.contains("sub-agent")) && prose.says(fallback)
}

fn plain_orders() -> &'static Pattern {
    pattern!(
        r"\b(?:ask|prompt|consult|interview|(?:confirm|check|check in|clarify|verify) with) (?:the |your |a )?(?:user|human|operator|requester)\b",
        r"|\b(?:requests?|seeks?|prompt for) (?:[a-z]+ )?clarifications?\b|\bclarify (?:[a-z]+ ){0,2}before (?:proceed|assum|start|continu|act)",
        r#"|\b(?:(?:wait|pause|stop) for|await) (?:the |an? |their )?(?:explicit )?(?:user\b|human\b|approval|confirmation|sign-?off|go-ahead|answers?\b|["“]yes)"#,
        r"|\bwait until the user\b|\blet the user (?:decide|choose|confirm|pick)\b",
        r"|\b(?:get|obtain|request|seek) (?:the )?(?:explicit )?(?:(?:user|user's|human) )?(?:approval|confirmation|sign-?off|permission (?:before|first))\b",
        r"|\b(?:get|obtain|request|seek|requires?|only after) (?:the )?(?:explicit )?(?:user|user's|human) (?:approval|confirmation|permission|sign-?off)\b",
        r"|\bconfirm before (?:delet|remov|overwrit|proceed|continu|writ|mak|apply|push|execut|runn)",
        r"|\b(?:use|using|call|invoke|via) (?:the |a single |one )?[`*]*askuserquestion\b",
        "|사용자(?:에게|의) ?(?:먼저 )?(?:확인|질문|물어|묻|되묻|승인|선택을? 요청)|승인을 (?:받|기다)",
        "|ユーザー(?:に|の|へ)(?:確認|質問|尋ね|承認|聞)|承認を(?:得|待)",
        "|(?:询问|请示)用户|[向与和]用户(?:确认|询问|提问|澄清)|等待用户|[请让]用户(?:确认|选择|澄清)",
    )
}

fn without_approval() -> &'static Pattern {
    pattern!(
        r"\bwithout (?:(?:the|explicit|prior|user|user's|human|first) )*(?:approval|confirmation|asking|permission|sign-?off)\b"
    )
}

/// A match, with what stands around it.
struct PhraseInContext<'a> {
    text: &'a str,
    /// The text from the start of the sentence up to the match.
    before: &'a str,
    /// The text from the match to the end of its line.
    after: &'a str,
    /// The line that introduces the list that the match is in, if it is in one.
    lead_in: &'a str,
}

impl<'a> PhraseInContext<'a> {
    fn at(prose: &'a Prose, span: &Span) -> Self {
        let lower = &prose.lower;
        let line = prose.source.line_around(span.start);
        // Text that is wrapped goes on in lower case.
        let is_wrapped = prose.source.text[line.clone()].trim_start().starts_with(|c: char| c.is_ascii_lowercase());
        let earliest = if is_wrapped && line.start > prose.start {
            prose.source.line_around(line.start - 1).start
        } else {
            line.start
        };
        let start = lower.ceil_char_boundary(earliest.max(span.start.saturating_sub(CONTEXT_BYTES)));
        let end = lower.floor_char_boundary(line.end.min(span.end + CONTEXT_BYTES).max(span.end));
        let before = &lower[start..span.start];
        let sentence_start = pattern!(r"[.!?]\**(?:\s|$)|[;|。]").find_iter(before).last().map_or(0, |stop| stop.end());
        Self {
            text: &lower[span.clone()],
            before: &before[sentence_start..],
            after: &lower[span.end..end],
            lead_in: lead_in(prose, span.start),
        }
    }

    fn is_conditional(&self) -> bool {
        pattern!(r"\b(?:if|when|unless)\b").is_match(self.before)
    }

    /// Returns the start of the match's own clause. In "if it does not exist, ask the user" the negation belongs to
    /// the condition.
    fn clause(&self) -> &'a str {
        if self.is_conditional() {
            self.before.rsplit([',', ':', '—', '→']).next().unwrap_or_default()
        } else {
            self.before
        }
    }

    fn is_among_prohibitions(&self) -> bool {
        pattern!(r"\b(?:not|never|forbidden|prohibited|anti-patterns?|avoid)\b[^.]{0,12}$|n['’]ts?\b[^.]{0,12}$")
            .is_match(self.lead_in)
    }

    /// Whether the agent itself is told to do what the phrase says.
    fn is_an_order(&self) -> bool {
        let negated = pattern!(
            r"\b(?:not|never|no|without|cannot|avoid|instead of|rather than|nor|unable)\b|n['’]t\b|❌|不要|无需|不得|禁止|不能"
        );
        let someone_else = pattern!(
            r"\b(?:orchestrator|caller|parent|main agent|skill|lead|it|they|questions?)\b(?: (?:will|can|may|should|must|to|then|would))+ $|\bthey $",
            r"|^[^a-z]*(?:the )?(?:orchestrator|parent|main agent) [a-z]+s\b",
        );
        let taken_back = pattern!(
            r"^[^.;。]{0,40}(?:\b(?:prohibited|forbidden|not allowed)\b|지 않|지 말|지 마|없이|ない|せず|不要|禁止)",
            r"|^ from (?:the )?(?:[`@*]|[a-z]+-[a-z]+|orchestrator|[a-z]+ agent)",
        );
        let is_noun =
            self.text.starts_with("prompt") && pattern!(r"\b(?:an?|the|each) (?:[a-z-]+ )?$").is_match(self.before);
        !(is_noun
            || negated.is_match(self.clause())
            || someone_else.is_match(self.clause())
            || taken_back.is_match(self.after)
            || self.is_among_prohibitions()
            || self.is_for_outsiders())
    }

    /// Whether the phrase is advice on dealing with people who are the agent's subject, not its user.
    fn is_for_outsiders(&self) -> bool {
        let outsiders = pattern!(
            r"\b(?:customers?|prospects?|interview(?:s|ees?|ing)?|participants?|respondents?|candidates?|patients?|stakeholders?|surveys?|end[- ]users?|visitors?)\b"
        );
        let object = self.after.split(['.', ',', ';']).next().unwrap_or_default();
        [self.before, object, self.lead_in].iter().any(|text| outsiders.is_match(text))
    }

    /// Whether the word "ask" expects an answer. It is as often a way of thinking: "ask what could fail".
    fn asks_for_an_answer(&self) -> bool {
        let opens_line = !self.before.contains(char::is_alphabetic);
        let leads_to_order = pattern!(
            r"(?:[,:—→(-]|\b(?:and|then|or|always|just|first|must|should|will|please|only|proactively|explicitly|hesitate to))[*_ ]*$"
        );
        let is_imperative = opens_line || (self.text == "ask" && leads_to_order.is_match(self.before));
        if !is_imperative {
            return false;
        }
        let wants_answer = pattern!(
            r"^[*_]* (?:for\b|before\b|first\b|rather\b|instead\b|them\b|(?:[a-z0-9-]+,? ){0,5}questions?\b)",
            r#"|^[:*]* ["“](?:may i|shall i|would you (?:like|prefer)|do you want|should i (?:proceed|continue))\b"#,
        );
        let to_itself = pattern!(r"^[^.]{0,40}\b(?:yourself|myself|itself|internally|the right|these|following)\b");
        let doubt = pattern!(
            r"\b(?:unsure|uncertain|unclear|ambigu[a-z]+|vague|in doubt|missing|incomplete|several|multiple|not (?:sure|clear|provided|specified|given)|stop and)\b"
        );
        let open_question = pattern!(r"^[*_]*(?:[.,;!]|\s*$| (?:which|about|what|where|whether|if|how)\b)");
        if to_itself.is_match(self.after) {
            return false;
        }
        wants_answer.is_match(self.after) || (open_question.is_match(self.after) && doubt.is_match(self.before))
    }

    /// Whether the phrase forbids something. "Never push without approval" does, and "go on without approval" doesn't.
    fn is_a_limit(&self) -> bool {
        let forbids = pattern!(r"\b(?:never|(?:do|must|may|should) not)\b|\bdon['’]t\b");
        let new_clause = pattern!(r"[,—] *(?:just )?(?:proceed|continue|go on|work|act)\b");
        let is_forbidden = forbids.is_match(self.before) && !new_clause.is_match(self.before);
        (is_forbidden || self.is_among_prohibitions()) && !self.is_for_outsiders()
    }
}
