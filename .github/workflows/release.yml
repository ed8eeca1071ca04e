name: Release

# A push to main opens the pull request that raises the versions. A v* tag releases.
# Run by hand, it builds and checks the same files and releases nothing.
on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: release-${{ github.ref }}

jobs:
  version:
    if: github.event_name == 'push' && github.ref_type == 'branch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run setup
      - uses: changesets/action@v1
        with:
          version: npx changeset version
          title: Raise the versions
          commit: Raise the versions
        env:
          GITHUB_TOKEN: ${{ github.token }}

  pack:
    if: github.event_name == 'workflow_dispatch' || github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm test
      - run: npm run pack
      - name: Check that the tag matches the plugin manifests
        if: github.ref_type == 'tag'
        run: node scripts/check-tag.mjs "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: baton
          path: artifacts/
          if-no-files-found: error

  release:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: baton
          path: artifacts
      - run: gh release create "$GITHUB_REF_NAME" artifacts/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
