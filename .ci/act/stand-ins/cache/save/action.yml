name: Stand-in for actions/cache/save
description: Copies a folder into $STATE/cache, and logs it in $STATE/saves.
inputs:
  key: { description: The entry's name., required: true }
  path: { description: What it holds., required: true }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        mkdir -p "$STATE/cache"
        cp -R "$FOLDER" "$STATE/cache/$KEY"
        echo "$KEY" >>"$STATE/saves"
      env:
        KEY: ${{ inputs.key }}
        FOLDER: ${{ inputs.path }}
