"""Finds a Swiss round's cheapest pairing. An audit checks the result without this module."""

import asyncio
from contextlib import closing

from podium.domain.championships.commands import Tables
from podium.domain.championships.swiss import Field
from podium.system.side_processes import SideProcesses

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
    if len(field.entrants) <= _MOST_FOR_A_THREAD:
        return await asyncio.to_thread(cheapest_tables, field)
    with closing(SideProcesses(1)) as process:
        return await process.run(cheapest_tables, field)
