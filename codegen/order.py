"""First orders for a graph. They decide what is spilled; the scheduler only moves code nearby."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from codegen.graph import Block, Node, users_of


def on_demand(roots: Sequence[Node]) -> Block:
    """Computes the roots in turn, each just after its arguments.

    What only stores depend on runs earlier, as soon as that frees a register.
    """
    guided = users_of(root for root in roots if not root.is_store)
    users = users_of(roots)
    order: dict[Node, None] = {}

    def frees_register(node: Node) -> bool:
        return node.is_store or any(
            all(user is node or user in order for user in users[arg]) for arg in node.args
        )

    def emit(node: Node) -> None:
        for source in node.args + node.after:
            if source not in order:
                emit(source)
        if node in order:
            return
        order[node] = None
        for neighbour in (node, *node.args):
            for user in users[neighbour]:
                if user in order or user in guided or user.is_load:
                    continue
                if all(arg in order for arg in user.args) and frees_register(user):
                    emit(user)

    for root in roots:
        emit(root)
    return Block([node for node in order if not node.is_load])


class Pace(NamedTuple):
    lead: int  # ticks between an instruction and its use by another stream
    haste: float  # the stream's top rate over its mean rate


def sources(node: Node) -> list[Node]:
    """The instructions whose results this one reads, from registers or through memory."""
    return [source for arg in node.args for source in (arg.after if arg.is_load else (arg,))]


def paced(block: Block, main: str, feeds: Mapping[str, Pace], drains: Mapping[str, Pace]) -> Block:
    """The stream `main` sets the pace, one tick an instruction.

    The streams that feed it run as late as they can and those that drain it as early, each at a
    bounded rate. So their work falls between its instructions, where a core can overlap the two.
    """
    streams = defaultdict(list)
    for node in block.code:
        streams[node.stream].append(node)
    ticks = len(streams[main])
    time = {node: float(tick) for tick, node in enumerate(streams[main])}

    first_use: dict[Node, float] = {}
    for node in streams[main]:
        for source in sources(node):
            first_use.setdefault(source, time[node])
    for name, pace in feeds.items():
        at = float(ticks)
        for node in reversed(streams[name]):
            at -= ticks / len(streams[name]) / pace.haste
            time[node] = at = min(at, first_use.get(node, at + pace.lead) - pace.lead)

    for name, pace in drains.items():
        at = 0.0
        for node in streams[name]:
            at += ticks / len(streams[name]) / pace.haste
            ready = [time[source] + pace.lead for source in sources(node) if source.stream != name]
            time[node] = at = max([at, *ready])
    return replace(block, code=sorted(block.code, key=time.__getitem__))
