name: Stand-in for github/codeql-action/upload-sarif
description: Copies the file into $STATE/run, or fails as it does without code scanning.
inputs:
  sarif_file: { description: The file., required: true }
  checkout_path: { description: What its paths are relative to., required: true }
  category: { description: The analysis category., required: true }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        [ "$CODE_SCANNING" != off ]
        [ -d "$CHECKOUT/.git" ]
        cp "$FILE" "$STATE/run/uploaded.sarif"
        printf '%s\n' "$CATEGORY" >"$STATE/run/category"
      env:
        FILE: ${{ inputs.sarif_file }}
        CHECKOUT: ${{ inputs.checkout_path }}
        CATEGORY: ${{ inputs.category }}
