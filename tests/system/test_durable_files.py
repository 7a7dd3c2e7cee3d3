import fcntl

import pytest

from podium.system.durable_files import taking_turns


def test_a_folder_is_locked_as_earlier_releases_lock_it(tmp_path):
    """An old and a new node may share a data folder during an upgrade."""
    with taking_turns(tmp_path):
        earlier_release = (tmp_path / ".lock").open("rb")
        with pytest.raises(BlockingIOError):
            fcntl.flock(earlier_release, fcntl.LOCK_EX | fcntl.LOCK_NB)
    with earlier_release:
        fcntl.flock(earlier_release, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with pytest.raises(TimeoutError), taking_turns(tmp_path, wait=False):
            pass
