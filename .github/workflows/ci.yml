name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: ./run lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      QT_QPA_PLATFORM: offscreen
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y < resources/debian-packages.txt
      - run: python -m pip install --editable ".[test,bundle]"
      - run: python -m pytest

      - name: Bundle
        run: |
          pyinstaller --noconfirm packaging/dupfinder.spec
          python packaging/check_bundle.py
          tar -C dist -czf dupfinder.tar.gz dupfinder
      - uses: actions/upload-artifact@v5
        with:
          name: dupfinder-${{ runner.os }}
          path: dupfinder.tar.gz
