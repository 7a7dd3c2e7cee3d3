import asyncio

import pytest
from structlog.testing import CapturingLogger

from podium.services.runtime import background
from podium.services.runtime.background import repeat, running_loops


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(background, "_FAILURE_PAUSE_SECONDS", 0)


@pytest.fixture
def logged(monkeypatch):
    logger = CapturingLogger()
    monkeypatch.setattr(background, "log", logger)
    return logger.calls


async def crash():
    raise ValueError("broken")


async def end():
    pass


async def await_something_cancelled():
    future = asyncio.Future()
    future.cancel()
    await future


@pytest.mark.parametrize(
    ("die", "cause"),
    [(crash, ValueError), (end, type(None)), (await_something_cancelled, asyncio.CancelledError)],
)
async def test_a_loop_that_dies_is_logged_and_started_again_alone(die, cause, logged):
    starts, revived = [], asyncio.Event()

    async def frail():
        starts.append("frail")
        if starts.count("frail") == 1:
            await die()
            return
        revived.set()
        await asyncio.Future()

    async def sound():
        starts.append("sound")
        await asyncio.Future()

    async with running_loops({"frail": frail, "sound": sound}):
        await asyncio.wait_for(revived.wait(), 10)
    assert starts == ["frail", "sound", "frail"]
    [line] = logged
    assert (line.args, line.kwargs["loop"]) == (("background.died",), "frail")
    assert isinstance(line.kwargs["exc_info"], cause)


@pytest.mark.parametrize("last_words", [crash, end, await_something_cancelled])
async def test_a_loop_is_not_started_again_once_the_node_stops(last_words, logged):
    before, started = asyncio.all_tasks(), asyncio.Event()

    async def loop():
        started.set()
        try:
            await asyncio.Future()
        except asyncio.CancelledError:
            await last_words()

    async with running_loops({"loop": loop}):
        await started.wait()
    assert asyncio.all_tasks() == before
    assert logged == []


@pytest.mark.parametrize("fail", [crash, await_something_cancelled])
async def test_a_step_that_fails_is_logged_and_tried_again(fail, logged):
    tried_again = asyncio.Event()

    async def step():
        if not logged:
            await fail()
        tried_again.set()

    async with running_loops({"steps": lambda: repeat("steps", step, 0.001)}):
        await asyncio.wait_for(tried_again.wait(), 10)
    assert [line.args for line in logged] == [("background.failed",)]
