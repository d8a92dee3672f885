# Under Settings → Pages, set the source to GitHub Actions. Each push then publishes the lesson.
name: Publish

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      # npm downloads the runtime if its CDN is unreachable.
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install .github/flagpca-*.whl
      - run: flagpca build site --config lesson.toml
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/deploy-pages@v5
