name: ctxc
description: Fails a change that breaks a Claude Code rule, skill or hook, or passes a token budget
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: The folder that Claude Code is started in
    default: .
  base:
    description: The revision to compare with. By default, what the pull request or the push starts from
    default: ""
  fail-on:
    description: "`new` for critical findings and warnings that the base lacks, `broken` for any silent failure, or both with a comma"
    default: new

outputs:
  sarif:
    description: A file with all findings, for code scanning
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Install ctxc
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
      run: bash "$GITHUB_ACTION_PATH/contrib/action/install"

    - name: Check
      id: check
      shell: bash
      env:
        PROJECT: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/contrib/action/check"
