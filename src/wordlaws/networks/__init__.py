"""`Network`, its builders and its measures."""

from wordlaws.networks.layout import Drawing, draw
from wordlaws.networks.network import Network, word_network
from wordlaws.networks.paths import Distances
from wordlaws.networks.ranking import Hits

__all__ = ["Distances", "Drawing", "Hits", "Network", "draw", "word_network"]
