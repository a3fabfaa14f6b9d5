"""The atlas is a map of the memory in force, and a graph of what surrounds one memory."""

from muniment.ui.feature import Feature, Mount
from muniment.ui.pages.atlas.page import AtlasPage
from muniment.ui.places import Place

FEATURE = Feature(pages=[Mount(Place.ATLAS, AtlasPage)])
