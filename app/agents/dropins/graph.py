"""This module gives the reference MCP memory server's operations over a collection of graph sentences."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from muniment.app.actions.serving.collection import Collection, Entry, NotStored
from muniment.models.memories.graph import Connection, Observation, read_sentence
from muniment.models.value import Value


class UnknownEntity(LookupError):
    """The graph has no entity of this name."""


class Entity(Value):
    name: str
    entity_type: Annotated[str, Field(alias="entityType")]
    observations: tuple[str, ...]


class Relation(Value):
    source: Annotated[str, Field(alias="from")]
    target: Annotated[str, Field(alias="to")]
    relation_type: Annotated[str, Field(alias="relationType")]

    @property
    def connection(self) -> Connection:
        return Connection(self.source, self.relation_type, self.target)


class Subgraph(Value):
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]


class Graph:
    """This holds the graph as one agent sees it during one call. Each change is a proposal."""

    def __init__(self, collection: Collection) -> None:
        self.refusals: list[str] = []
        """These say which changes the gate did not store, and why."""
        self._collection = collection
        self._entities: dict[str, list[tuple[Observation, Entry]]] = defaultdict(list)
        self._relations: dict[Connection, list[Entry]] = defaultdict(list)
        for entry in collection.entries():
            self._index(entry)

    def select(self, wanted: Callable[[Entity], bool] | None = None) -> Subgraph:
        """Return the wanted entities and the relations that touch them, or else the whole graph."""
        entities = tuple(filter(wanted, map(self._entity, self._entities)))
        names = {entity.name for entity in entities}
        connections = [each for each in self._relations if not wanted or names & {each.source, each.target}]
        self._collection.serve(entry for name in names for _, entry in self._entities[name])
        self._collection.serve(entry for each in connections for entry in self._relations[each])
        return Subgraph(entities=entities, relations=tuple(Relation(**each._asdict()) for each in connections))

    def create_entity(self, entity: Entity) -> Entity | None:
        """Return what was stored of a new entity. One whose name is known is left as it is."""
        if entity.name in self._entities:
            return None
        texts: Iterable[str | None] = dict.fromkeys(entity.observations) or [None]
        stored = [said for text in texts if (said := self._observe(Observation(entity.name, entity.entity_type, text)))]
        return self._entity(stored[0].entity) if stored else None

    def create_relation(self, relation: Relation) -> bool:
        return relation.connection not in self._relations and self._add(relation.connection.sentence) is not None

    def add_observations(self, name: str, texts: Iterable[str]) -> list[str]:
        """Return the observations that were new."""
        if name not in self._entities:
            raise UnknownEntity(name)
        entity = self._entity(name)
        new = (text for text in dict.fromkeys(texts) if text not in entity.observations)
        stored = (self._observe(Observation(name, entity.entity_type, text)) for text in new)
        return [said.text for said in stored if said and said.text is not None]

    def delete_entity(self, name: str) -> None:
        self._remove([entry for _, entry in self._entities.pop(name, [])])
        for connection in [each for each in self._relations if name in (each.source, each.target)]:
            self.delete_relation(connection)

    def delete_observations(self, name: str, texts: Sequence[str]) -> None:
        """An entity outlives its last observation, so a sentence that only names it takes that one's place."""
        said = self._entities.get(name, [])
        deleted = [entry for observation, entry in said if observation.text in texts]
        if not deleted:
            return
        self._entities[name] = [(observation, entry) for observation, entry in said if entry not in deleted]
        if not self._entities[name]:
            with suppress(NotStored):
                self._index(self._collection.write(said[0][0]._replace(text=None).sentence, replacing=deleted))
                return
        self._remove(deleted)

    def delete_relation(self, connection: Connection) -> None:
        self._remove(self._relations.pop(connection, []))

    def _entity(self, name: str) -> Entity:
        said = [observation for observation, _ in self._entities[name]]
        texts = dict.fromkeys(each.text for each in said if each.text is not None)
        return Entity.model_construct(name=name, entity_type=said[0].entity_type, observations=tuple(texts))

    def _observe(self, observation: Observation) -> Observation | None:
        stored = self._add(observation.sentence)
        return stored if isinstance(stored, Observation) else None

    def _add(self, sentence: str) -> Observation | Connection | None:
        try:
            return self._index(self._collection.write(sentence))
        except NotStored as refusal:
            self.refusals.append(f"{sentence[:80]!r}: {refusal.cause}")
            return None

    def _remove(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            try:
                self._collection.remove([entry])
            except NotStored as refusal:
                self.refusals.append(f"{entry.content[:80]!r}: {refusal.cause}")

    def _index(self, entry: Entry) -> Observation | Connection | None:
        statement = read_sentence(entry.content)
        if isinstance(statement, Observation):
            self._entities[statement.entity].append((statement, entry))
        elif statement:
            self._relations[statement].append(entry)
        return statement
