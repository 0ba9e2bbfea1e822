"""The categories of a control that show no coefficient: those of a few people, and enough others to cover for them."""

import numpy as np
from scipy.linalg import orth

from fairstats.inference.least_squares import Mask
from fairstats.inference.numerics.distributions import Floats
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE


def withheld_categories(sizes: Floats, known: Floats, secret: Floats | None = None, others: Mask | None = None) -> Mask:
    """A group's mean is a sum of its categories' coefficients, and so is an equation in those that are withheld.

    More are withheld, the smallest first, until the equations leave every secret open.

    Args:
        sizes: The people in each category.
        known: The same for each group whose mean is shown, in a row.
        secret: The same for each group whose mean must not follow.
        others: Further categories to treat as if they were small.
    """
    is_small = (sizes < FEWEST_FOR_AVERAGE) | (False if others is None else others)
    secret = np.zeros((0, len(sizes))) if secret is None else secret

    def is_safe(withheld: Mask) -> bool:
        if not withheld.any():
            return not len(secret)
        basis, rows = orth(known[:, withheld].T) if len(known) else np.zeros((withheld.sum(), 0)), secret[:, withheld]
        return bool(
            sizes[withheld].sum() >= FEWEST_FOR_AVERAGE
            and ((basis**2).sum(axis=1)[is_small[withheld]] < 1 - 1e-9).all()
            and (np.abs(rows - rows @ basis @ basis.T).max(axis=1) > 1e-6).all()
        )

    # The largest category is the baseline, without which no other has a meaning.
    is_baseline = np.arange(len(sizes)) == sizes.argmax()
    withheld, everything = is_small.copy(), np.ones(len(sizes), bool)
    for at in np.lexsort((sizes, ~secret.any(axis=0), is_baseline)) if is_safe(everything) else ():
        if is_safe(withheld):
            break
        withheld[at] = True
    return withheld if is_safe(withheld) and not withheld[is_baseline].any() else everything


def varies_enough(values: Floats, people: Floats) -> bool:
    """A number that is the same for all but a few people is a small category by another name."""
    sizes = np.bincount(np.unique(values, return_inverse=True)[1], people)
    return bool(sizes.sum() - sizes.max() >= FEWEST_FOR_AVERAGE)
