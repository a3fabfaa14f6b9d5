# Untried: this workflow has never run, and nothing of Muniment has run on macOS or Windows.
name: Three systems

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint packaging/requirements.lock uv
      - if: runner.os == 'Linux'
        run: packaging/check
      - if: runner.os != 'Linux'
        run: |
          uv pip install --system --constraints packaging/requirements.lock --editable ".[models]" --group dev
          python -m pytest -q -n auto
      - if: ${{ !cancelled() }}
        run: python packaging/bundle/build.py
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: muniment-${{ matrix.os }}
          path: dist/muniment-*
