"""Whether documents that share a label are more alike than chance, in their use of the commonest words."""

import numpy as np

from wordlaws.comparison.samples import Excerpts
from wordlaws.comparison.supply import Supply
from wordlaws.core.parallel import generator
from wordlaws.stats.observations import Codes, Floats, members_by
from wordlaws.text.ids import Ids

_MOST_NESTS, _MOST_IN_A_NEST, _MOST_WORDS = 100, 5, 2000
_COMMONEST = 100
_PERMUTATIONS, _LEVEL = 999, 0.02


def _profiles(ids: Ids, lengths: Codes, groups: Codes) -> Floats:
    """For each excerpt, the roots of the commonest words' rates, less their means in its group and scaled alike."""
    _, firsts, types, uses = np.unique(ids, return_index=True, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.lexsort((firsts, -uses)))[types]
    excerpt_of, is_common = np.repeat(np.arange(len(lengths)), lengths), ranks < _COMMONEST
    counts = np.bincount((excerpt_of * _COMMONEST + ranks)[is_common], minlength=len(lengths) * _COMMONEST)
    profiles = np.sqrt(counts.reshape(-1, _COMMONEST) / lengths[:, None])
    for group in np.unique(groups):
        profiles[groups == group] -= profiles[groups == group].mean(axis=0)
    return profiles / np.maximum(profiles.std(axis=0), 1e-9)


def likeness(supply: Supply, nests: Codes, groups: Codes, seed: int) -> float:
    """The mean correlation between two documents of one nest; 0 unless it beats dealing the labels within groups.

    `nests` has −1 for a document that is in none. A sample of up to 500 documents decides.
    """
    random, nests = generator(seed), np.where((supply.words > 0) & supply.has_order, nests, -1)
    members = [each for each in members_by(nests, nests.max() + 1) if len(each) > 1]
    if len(members) < 2:
        return 0
    drawn = [random.permutation(members[at])[:_MOST_IN_A_NEST] for at in random.permutation(len(members))[:_MOST_NESTS]]
    excerpts = Excerpts.at_random(np.concatenate(drawn), supply.words, _MOST_WORDS, random)
    nests, groups = nests[excerpts.documents], groups[excerpts.documents]
    profiles = _profiles(supply.excerpt_words(excerpts), excerpts.lengths, groups)
    products = profiles @ profiles.T
    first, second = np.nonzero(np.triu(nests == nests[:, None], 1))
    dealt = np.tile(np.arange(len(nests)), (_PERMUTATIONS, 1))
    for group in np.unique(groups):
        dealt[:, groups == group] = random.permuted(dealt[:, groups == group], axis=1)
    observed, by_chance = products[first, second].mean(), products[dealt[:, first], dealt[:, second]].mean(axis=1)
    p_value = (1 + np.count_nonzero(by_chance >= observed - 1e-9)) / (1 + _PERMUTATIONS)
    return float(max(observed / products.diagonal().mean(), 0)) if p_value <= _LEVEL else 0
