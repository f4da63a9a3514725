"""Names for the arrays that pokerlab passes around."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Objects = NDArray[np.object_]  # texts, or Python's own whole numbers, which cannot overflow
Records = NDArray[np.void]  # with named fields
