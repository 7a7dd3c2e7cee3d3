"""The cycle collector's pace, for processes that make much garbage and few cycles."""

import gc


def collect_garbage_less_often() -> None:
    """A collection is costly, as it walks every open connection or the whole of a parsed export."""
    gc.set_threshold(20_000, 10, 10)
