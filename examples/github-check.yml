# Holds a pull request to the baseline of the branch that it joins. Copy it to .github/workflows/.
name: liftbench
on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The baseline is that of Debian 12's cross compilers.
    container: debian:12
    steps:
      - name: Install git and make
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      # HEAD merges the pull request into its base, so HEAD^1 has a baseline that the request cannot have renewed.
      - name: Take the base branch's baseline
        run: git restore --source=HEAD^1 reports/baseline
      - uses: actions/cache@v4
        with:
          path: ~/.cache/liftbench
          key: liftbench-${{ github.sha }}
          restore-keys: liftbench-
      - name: Build
        run: make -j "$(nproc)" deps all
      - name: Check
        run: make check
      - name: Say what moved
        if: ${{ !cancelled() && hashFiles('reports/check/rows.csv.zst') != '' }}
        run: |
          build/liftbench report reports/check --base reports/baseline --out report.html
          # Status 1 only says that rows moved.
          build/liftbench diff reports/baseline reports/check --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: liftbench-report
          path: report.html
