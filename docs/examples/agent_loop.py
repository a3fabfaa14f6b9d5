"""One turn of an agent's loop: get a packet, check it, do the work, and return what was learned.

muniment trust export -o root.json
python agent_loop.py root.json
"""

import sys
from pathlib import Path

from muniment import Agent, verify

root = Path(sys.argv[1]).read_bytes()

with Agent("planner", scope="shop") as agent:
    packet = agent.get_packet("Plan the checkout rewrite", budget=1_000)
    if not verify(packet.envelope, root, recipient="planner").authentic:
        sys.exit("The packet is not authentic.")
    print(packet.text)  # This is what goes into the model's context.

    receipts = agent.submit_return(
        packet.id,
        used=[item.id for item in packet.items],
        claims=[{"content": "The checkout rewrite ships behind a feature flag.", "kind": "decision"}],
        trace="Read the packet, then compared two rollout plans.",
    )
    for receipt in receipts:
        print(receipt.id, receipt.state)
