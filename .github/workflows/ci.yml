name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test installs the release from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/dev.txt
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        env:
          PODIUM_TEST_CONTAINERS: required

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      COMPOSE_FILE: deploy/compose.yaml
      POSTGRES_PASSWORD: only-for-this-job
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the image and start two nodes
        run: docker compose up --build --wait --wait-timeout 180
      - name: Play a match and audit the server
        run: |
          curl --fail --silent --show-error --retry 10 --retry-all-errors http://127.0.0.1:8000/readyz
          python3 examples/bot.py http://127.0.0.1:8000 formula-elf
          docker compose exec -T node1 podium verify --all http://127.0.0.1:8000
      - if: failure()
        run: docker compose logs
