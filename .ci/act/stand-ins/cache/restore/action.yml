name: Stand-in for actions/cache/restore
description: Copies an entry out of $STATE/cache.
inputs:
  key: { description: The entry's name., required: true }
  path: { description: Where it goes., required: true }
outputs:
  cache-hit:
    description: Whether there was such an entry.
    value: ${{ steps.copy.outputs.hit }}
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      run: |
        if [ -d "$STATE/cache/$KEY" ]; then
          cp -R "$STATE/cache/$KEY" "$FOLDER"
          echo hit=true >>"$GITHUB_OUTPUT"
        fi
      env:
        KEY: ${{ inputs.key }}
        FOLDER: ${{ inputs.path }}
