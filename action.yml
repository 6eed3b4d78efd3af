name: tornado check
description: Review a pull request's effect on the structure of the code, and fail it if it starts or feeds an alarm

inputs:
  fail-on:
    description: What else fails it, separated by commas, such as `hotspots,clusters`; or `none`
    default: ""
  path:
    description: Where the repository is checked out
    default: .

runs:
  using: composite
  steps:
    - id: source
      name: Identify this version of tornado
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock server -type f | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        # A binary from a newer image may need a newer C library.
        echo "key=tornado-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tornado
        key: ${{ steps.source.outputs.key }}

    - if: steps.cache.outputs.cache-hit != 'true'
      name: Build tornado
      shell: bash
      run: |
        # Away from the checkout and the job's settings, which are for the project's own Rust.
        cd "$GITHUB_ACTION_PATH"
        unset RUSTFLAGS RUSTC_WRAPPER CARGO_BUILD_TARGET
        rust=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
        rustup toolchain install "$rust" --profile minimal --no-self-update
        cargo "+$rust" install --locked --path . --root "$RUNNER_TEMP/tornado" --target-dir "$RUNNER_TEMP/tornado-build"

    # Saved now, since a job whose check fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tornado
        key: ${{ steps.source.outputs.key }}

    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.path }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)" ||
            echo "::warning::The history could not be fetched. Give actions/checkout fetch-depth: 0"
        fi

    - name: Check
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        echo "$RUNNER_TEMP/tornado/bin" >>"$GITHUB_PATH"
        check=("$RUNNER_TEMP/tornado/bin/tornado" check)
        [ -z "$FAIL_ON" ] || check+=("--fail-on=${FAIL_ON// /}")
        # The review quotes the branch's own text, which the runner must not obey.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        "${check[@]}" --format markdown | tee -a "$GITHUB_STEP_SUMMARY" || true
        echo "::$token::"
        "${check[@]}" --format github
