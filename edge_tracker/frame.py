"""What every source delivers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
SMALLEST_SIDE = 48  # pixels; a smaller frame cannot hold a face whose lids can be read


class Frame(NamedTuple):
    """One picture, upright, and when it was taken."""

    image: Image  # (height, width) luma, with any strides: a padded or rotated view need not be copied
    t: float  # seconds on the source's clock since its first frame; always rises
