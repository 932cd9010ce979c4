# shellcheck shell=bash
# In ~/.bashrc, after PS1 is set:  eval "$(ctxc init bash)"
# To choose the place, put ${CTXC_PROMPT} in PS1 yourself.

__ctxc_update() {
    local last_status=$?
    CTXC_PROMPT=$('@CTXC@' prompt --shell bash 2>/dev/null)
    CTXC_PROMPT=${CTXC_PROMPT:+$CTXC_PROMPT }
    return "$last_status"
}

shopt -s promptvars
if [[ ${PROMPT_COMMAND[*]-} != *__ctxc_update* ]]; then
    # If it is an array, this changes its first element.
    # shellcheck disable=SC2128,SC2178
    PROMPT_COMMAND=__ctxc_update${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
fi
if [[ ${PS1-} != *CTXC_PROMPT* ]]; then
    PS1='${CTXC_PROMPT-}'${PS1-}
fi
