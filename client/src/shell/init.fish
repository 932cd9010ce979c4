# In ~/.config/fish/config.fish, after the prompt is defined:  ctxc init fish | source
# To choose the place, call ctxc_prompt from your own fish_prompt or fish_right_prompt.

function ctxc_prompt
    set -l segment ('@CTXC@' prompt --shell fish 2>/dev/null)
    if test -n "$segment"
        printf '%s ' $segment
    end
end

if functions -q fish_prompt; and not functions fish_prompt fish_right_prompt | string match -q '*ctxc_prompt*'
    functions -e __ctxc_original_prompt
    functions -c fish_prompt __ctxc_original_prompt
    function fish_prompt
        # It runs first, so that it still sees the last command's status.
        set -l original (__ctxc_original_prompt | string collect --no-trim-newlines)
        ctxc_prompt
        printf '%s' $original
    end
end
