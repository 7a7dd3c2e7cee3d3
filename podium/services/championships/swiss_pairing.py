"""Finds a Swiss round's cheapest pairing. An audit checks the result without this module."""

import asyncio
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from podium.domain.championships.commands import Tables
from podium.domain.championships.swiss import Field

# The library holds the interpreter's lock while it works, so a thread suits only a small field.
_MOST_FOR_A_THREAD = 64


def cheapest_tables(field: Field) -> Tables:
    # It loads NumPy, which a node that never pairs a Swiss can do without.
    import rustworkx

    costs = field.costs()
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    nodes = {index: graph.add_node(index) for index in sorted({i for p in costs for i in p})}
    dearest = max(costs.values()) + 1
    graph.add_edges_from([(nodes[a], nodes[b], dearest - cost) for (a, b), cost in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return field.tables((graph[a], graph[b]) for a, b in matched)


async def pair_aside(field: Field) -> Tables:
    """The event loop goes on meanwhile."""
    work = cheapest_tables if len(field.entrants) <= _MOST_FOR_A_THREAD else _in_a_process
    return await asyncio.to_thread(work, field)


def _in_a_process(field: Field) -> Tables:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(cheapest_tables, field).result()
