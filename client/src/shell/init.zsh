# In ~/.zshrc, after the prompt is set:  eval "$(ctxc init zsh)"
# To choose the place, put ${CTXC_PROMPT} in PROMPT or RPROMPT yourself.

__ctxc_update() {
    typeset -g CTXC_PROMPT="$('@CTXC@' prompt --shell zsh 2>/dev/null)"
    CTXC_PROMPT=${CTXC_PROMPT:+$CTXC_PROMPT }
}

setopt prompt_subst prompt_percent
autoload -Uz add-zsh-hook
add-zsh-hook precmd __ctxc_update
if [[ ${PROMPT-}${RPROMPT-} != *CTXC_PROMPT* ]]; then
    PROMPT='${CTXC_PROMPT-}'${PROMPT-}
fi
