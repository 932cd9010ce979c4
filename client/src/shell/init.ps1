# In $PROFILE, after the prompt is defined:  Invoke-Expression (& ctxc init powershell | Out-String)

if (-not (Test-Path Variable:global:CtxcOriginalPrompt)) {
    $global:CtxcOriginalPrompt = $function:prompt
    function global:prompt {
        # It runs first, so that it still sees the last command's status.
        $original = & $global:CtxcOriginalPrompt
        $exitCode = $global:LASTEXITCODE
        $encoding = [Console]::OutputEncoding
        [Console]::OutputEncoding = [Text.Encoding]::UTF8
        $segment = & '@CTXC@' prompt --shell powershell 2>$null
        [Console]::OutputEncoding = $encoding
        $global:LASTEXITCODE = $exitCode
        if ($segment) { "$segment $original" } else { $original }
    }
}
