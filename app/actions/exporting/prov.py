"""This module writes W3C PROV-JSON: a version is an entity, its author an agent, and a decision on it an activity."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from muniment.models.instants import iso
from muniment.models.record import Record
from muniment.models.vocabulary import PromotionState, Relation

_FIELDS = ("object_id", "version", "kind", "promotion_state", "standing", "stakes", "confidence", "scope", "boundary")


def prov_document(workspace_id: str, records: Iterable[Record]) -> dict[str, Any]:
    document = _Document()
    for record in records:
        document.add(record)
    prefixes = {"muniment": "urn:muniment:term:", "ws": f"urn:muniment:{workspace_id}:"}
    return {"prefix": prefixes, **document.parts}


class _Document:
    def __init__(self) -> None:
        self.parts: dict[str, dict[str, Any]] = defaultdict(dict)

    def add(self, record: Record) -> None:
        entity, times = f"ws:{record.id}", record.transaction_time
        self.parts["entity"][entity] = _attributes(record)
        self._relate("wasAttributedTo", entity=entity, agent=self._agent(record.provenance.author))
        self._relate("wasGeneratedBy", entity=entity, time=iso(times.recorded_at or 0))
        if record.decided_by:
            review = f"ws:review-of-{record.id}"
            ended = {"prov:endTime": iso(times.promoted_at)} if times.promoted_at else {}
            self.parts["activity"][review] = {"prov:type": _name("muniment:Review"), **ended}
            self._relate("used", activity=review, entity=entity)
            self._relate("wasAssociatedWith", activity=review, agent=self._agent(f"human:{record.decided_by}"))
        for edge in record.edges:
            if edge.promotion_state is PromotionState.CONFIRMED:
                self._link(entity, edge.type, f"ws:{edge.to}")

    def _link(self, source: str, relation: Relation, target: str) -> None:
        if relation is Relation.SUPERSEDES:
            self._relate("wasDerivedFrom", generatedEntity=source, usedEntity=target, type=_name("prov:Revision"))
        elif relation is Relation.DERIVED_FROM:
            self._relate("wasDerivedFrom", generatedEntity=source, usedEntity=target)
        else:
            self._relate("wasInfluencedBy", influencee=source, influencer=target, type=_name(f"muniment:{relation}"))

    def _agent(self, author: str) -> str:
        name = "ws:" + quote(author.replace(":", "-", 1), safe="")
        kind = "prov:Person" if author.startswith("human:") else "prov:SoftwareAgent"
        self.parts["agent"][name] = {"prov:type": _name(kind), "prov:label": author}
        return name

    def _relate(self, relation: str, **terms: object) -> None:
        known = self.parts[relation]
        known[f"_:{relation}{len(known) + 1}"] = {f"prov:{term}": value for term, value in terms.items()}


def _attributes(record: Record) -> dict[str, object]:
    times = {"valid_from": record.valid_time.start, "valid_to": record.valid_time.end}
    ours: dict[str, object] = {name: getattr(record, name) for name in _FIELDS}
    ours |= {"source": record.provenance.source, "evidence": record.provenance.evidence, "must_keep": record.must_keep}
    ours |= {name: {"$": iso(at), "type": "xsd:dateTime"} for name, at in times.items() if at is not None}
    named = {f"muniment:{name}": value for name, value in ours.items() if value != ""}
    return {"prov:type": _name("muniment:Memory"), "prov:value": record.content, **named}


def _name(qualified: str) -> dict[str, str]:
    return {"$": qualified, "type": "xsd:QName"}
