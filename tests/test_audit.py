import subprocess
import sys


def test_the_public_verifier_loads_nothing_of_the_service_or_the_command_line():
    script = "import sys, podium.audit; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "podium.domain.audit.verify" in loaded
    assert not loaded & {"asyncpg", "click", "litestar", "redis", "podium.services"}
