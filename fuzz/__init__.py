"""Atheris harnesses. Run one from the repository's root: `python -m fuzz.exports`."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import atheris

# Every harness imports this package first, so Podium's modules all get their coverage counters.
with atheris.instrument_imports(include=["podium"]):
    import podium.client.files
    import podium.domain.audit
    import podium.domain.games.cfr.circuits.compiler
    import podium.domain.games.cfr.expressions
    import podium.system.installed  # noqa: F401

_DEFAULTS = ["-max_total_time=45", "-timeout=10", "-len_control=0", "-print_final_stats=1"]


def run(try_input: Callable[[bytes], None], seeds: Sequence[bytes] = ()) -> None:
    """libFuzzer's options on the command line override the defaults."""
    arguments = [sys.argv[0], *_DEFAULTS, *sys.argv[1:]]
    if all(argument.startswith("-") for argument in sys.argv[1:]):
        corpus = Path(".fuzz", Path(sys.argv[0]).stem)
        corpus.mkdir(parents=True, exist_ok=True)
        (corpus.parent / ".gitignore").write_text("*\n")
        for n, seed in enumerate(seeds):
            (corpus / f"seed-{n}").write_bytes(seed)
        arguments += [f"-artifact_prefix={corpus}-", str(corpus)]
    atheris.Setup(arguments, try_input)
    atheris.Fuzz()
