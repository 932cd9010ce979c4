# In $PROFILE, after the prompt is defined:  Invoke-Expression (& ctxc init powershell | Out-String)
# This script is ASCII, since PowerShell reads it in the console's code page.

# A profile that runs again defines its prompt again, and that one needs the segment too.
if ("$function:prompt" -notlike '*CtxcOriginalPrompt*') {
    $ctxcOriginalPrompt = $function:prompt
    $function:global:prompt = {
        # It runs first, so that it still sees the last command's status.
        $original = & $ctxcOriginalPrompt
        $exitCode = $global:LASTEXITCODE
        $encoding = [Console]::OutputEncoding
        [Console]::OutputEncoding = [Text.Encoding]::UTF8
        $segment = & ([Uri]::UnescapeDataString('@CTXC@')) prompt --shell powershell 2>$null
        [Console]::OutputEncoding = $encoding
        $global:LASTEXITCODE = $exitCode
        # Another tool's prompt may wrap one of ours.
        if ($segment -and -not "$original".Contains($segment)) { "$segment $original" } else { $original }
    }.GetNewClosure()
}
