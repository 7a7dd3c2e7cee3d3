import re

import msgspec
import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.refusals import Malformed
from podium.services.settings import Settings, settings_from_environment, stray_variables
from tests.support.service import ROOT

NAMES = [f"PODIUM_{field.name.upper()}" for field in msgspec.structs.fields(Settings)]


@pytest.mark.parametrize("proxies", ["127.0.0.1", "10.0.0.0/8, ::1,", "fd00::/8", "*"])
def test_addresses_and_networks_are_trusted_proxies(proxies):
    assert settings_from_environment({"PODIUM_TRUSTED_PROXIES": proxies}).trusted_proxies == proxies


@pytest.mark.parametrize(
    "proxies", ["127.0.0.1/8", "localhost", "127.0.0.1;127.0.0.2", "::1,10.0.0.0/8x", "::1,*"]
)
def test_a_proxy_that_would_never_match_is_refused(proxies):
    with pytest.raises(Malformed, match="PODIUM_TRUSTED_PROXIES"):
        settings_from_environment({"PODIUM_TRUSTED_PROXIES": proxies})


def refusal_of(name, text):
    with pytest.raises(Malformed, match=name) as refused:
        settings_from_environment({name: text})
    return refused.value.detail


def test_every_setting_refuses_quotes_without_repeating_its_value():
    for name in [*NAMES, "PODIUM_CACHE_DIR", "PODIUM_GAMES"]:
        for text in ('"/srv/hunter2"', " '/srv/hunter2' "):
            assert "quotes" in refusal_of(name, text)
            assert "hunter2" not in refusal_of(name, text)


def test_a_folder_is_refused_only_for_what_a_shell_would_have_changed():
    assert "expanded" in refusal_of("PODIUM_DATA_DIR", "${HOME}/podium")
    assert "comment" in refusal_of("PODIUM_DATA_DIR", "/srv/podium # the ledger")
    folder = "/srv/Ada's $5 Room #2"
    assert settings_from_environment({"PODIUM_DATA_DIR": folder}).data_dir == folder


def test_a_bad_value_is_told_what_to_write():
    for name, field in zip(NAMES, msgspec.structs.fields(Settings), strict=True):
        if not isinstance(field.default, str) or field.default:
            assert re.search(r"Write \w", refusal_of(name, "plenty"))
    assert "debug, error, info, warning" in refusal_of("PODIUM_LOG_LEVEL", "loud")
    assert "a whole number from 4 up to 1000" in refusal_of("PODIUM_DATABASE_CONNECTIONS", "true")


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("rate_limits", "False", "off"),
        ("rate_limits", "0", "off"),
        ("log_signing", "true", "on"),
        ("log_level", "WARN", "warning"),
        ("max_open_matches", "1", 1),
    ],
)
def test_usual_spellings_are_understood(field, text, value):
    assert getattr(settings_from_environment({f"PODIUM_{field.upper()}": text}), field) == value


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("PODIUM_RATE_LIMIT", "PODIUM_RATE_LIMITS"),
        ("podium_data_dir", "PODIUM_DATA_DIR"),
        ("PODIUM_DB_URL", "PODIUM_DATABASE_URL"),
        ("PODIUM_GAME", "PODIUM_GAMES"),
        ("PODIUM_PORT", "--port"),
    ],
)
def test_an_unknown_variable_is_told_the_nearest_name(name, nearest):
    [warning] = stray_variables({name: "9000"})
    assert warning.startswith(name)
    assert warning.endswith(f"{nearest}.")


def test_the_variables_of_the_project_and_of_kubernetes_get_no_warning():
    files = [*ROOT.glob("podium/**/*.py"), *ROOT.glob("tests/**/*.py"), *ROOT.glob("deploy/**/*.*")]
    source = "".join(path.read_text("utf-8") for path in files if path.name != "test_settings.py")
    used = set(re.findall(r"\bPODIUM_[A-Z_]{2,}\b", source))
    links = ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP_ADDR", "PORT_80_TCP"]
    used |= {f"{service}_{link}" for service in ("PODIUM", "PODIUM_DB") for link in links}
    assert stray_variables(dict.fromkeys(used, "80") | {"PODIUM_PORT": "tcp://192.0.2.1:80"}) == []


def test_a_command_warns_and_refuses_before_it_makes_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    environment = {"PODIUM_RATE_LIMIT": "off", "PODIUM_DATA_DIR": '"/srv/podium"'}
    done = CliRunner().invoke(main, ["serve"], env=environment)
    assert done.exit_code == 1
    assert "PODIUM_RATE_LIMITS" in done.stderr
    assert "quotes" in done.stderr
    assert list(tmp_path.iterdir()) == []
