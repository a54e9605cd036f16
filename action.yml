name: tfvalues
description: Check Helm values from Terraform to Kubernetes, and annotate the lines at fault
branding:
  icon: check-circle
  color: purple

inputs:
  arguments:
    description: More arguments for `tfvalues check`, one a line, such as paths and `--kube-version=1.33`
    default: ""
  working-directory:
    description: The directory to run in
    default: .

runs:
  using: composite
  steps:
    # The action builds the revision that it was called at, so it needs no release and no download.
    - id: revision
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock crates -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tfvalues
        key: tfvalues-${{ runner.os }}-${{ runner.arch }}-${{ steps.revision.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/crates/tfvalues" --root "$RUNNER_TEMP/tfvalues"
    # Saved before the check, which fails the job when it finds something.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tfvalues
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        set --
        while IFS= read -r argument; do
          if [[ -n $argument ]]; then set -- "$@" "$argument"; fi
        done <<< "$ARGUMENTS"
        "$RUNNER_TEMP/tfvalues/bin/tfvalues" check --format github "$@"
