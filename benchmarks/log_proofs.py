"""What a proof costs as the log grows to a million leaves: `python benchmarks/log_proofs.py`.

The leaves are made up; they are stored, and the proofs made, by the service's own code.
"""

import asyncio
import hashlib
import random
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

from podium.domain.log.leaves import Leaf
from podium.domain.log.tree import (
    Plan,
    consistency_plan,
    inclusion_plan,
    is_consistent,
    is_included,
)
from podium.projections.projection import Connection
from podium.services.local.servers import LocalServers
from podium.services.proofs import log_tree
from podium.services.runtime.database import migrate, patient_connection

SIZES = (1_000, 10_000, 100_000, 1_000_000)
BATCH = 1_000
PROOFS = 500


def leaf(index: int) -> Leaf:
    made_up = hashlib.sha256(str(index).encode()).hexdigest()
    return Leaf("ended", f"match:{index:032x}", 30, made_up)


async def timed(connection: Connection, plans: Sequence[Plan]) -> tuple[list[list[bytes]], str]:
    proofs, seconds = [], []
    for plan in plans:
        started = perf_counter()
        proof = await log_tree.FIRST.prove(connection, plan)
        seconds.append(perf_counter() - started)
        proofs.append([bytes.fromhex(node) for node in proof])
    rows = max(len(plan.subtrees) for plan in plans)
    return proofs, f"median {statistics.median(seconds) * 1000:.2f} ms, at most {rows} rows"


async def measure(url: str) -> None:
    await migrate(url)
    luck, stored = random.Random(1), 0
    async with patient_connection(url) as connection:
        for size in SIZES:
            for start in range(stored, size, BATCH):
                batch = [log_tree.PlacedLeaf(leaf(n), n, "") for n in range(start, start + BATCH)]
                await log_tree.FIRST.append(connection, start, batch)
            stored, root = size, await log_tree.FIRST.root(connection, size)
            picks = [luck.randrange(1, size) for _ in range(PROOFS)]
            proofs, inclusion = await timed(connection, [inclusion_plan(n, size) for n in picks])
            for n, proof in zip(picks, proofs, strict=True):
                assert is_included(leaf(n).text.encode(), n, size, root, proof)
            proofs, extension = await timed(connection, [consistency_plan(n, size) for n in picks])
            for n, proof in zip(picks, proofs, strict=True):
                assert is_consistent(n, await log_tree.FIRST.root(connection, n), size, root, proof)
            print(f"{size:>9,} leaves: inclusion {inclusion}; consistency {extension}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        with LocalServers(Path(folder), postgres=True, redis=False) as servers:
            assert servers.database_url is not None
            asyncio.run(measure(servers.database_url))


if __name__ == "__main__":
    main()
