"""A model as bytes. Users' code goes inside, so another process needs no file and no notebook."""

import io
import pickle
from importlib.metadata import version

import cloudpickle

from pokerlab.abm.values.errors import InputError


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    model: object

    def reducer_override(self, obj: object) -> object:
        if obj is self.model:  # Its own `__reduce_ex__` would start all over again.
            return object.__reduce_ex__(obj, pickle.DEFAULT_PROTOCOL)
        return super().reducer_override(obj)


def reduced(model: object) -> tuple[object, ...]:
    """What the model's `__reduce_ex__` returns."""
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.model = model
    pickler.dump(model)
    return restored, (version("pokerlab"), file.getvalue())


def restored(made_by: object, data: bytes) -> object:
    """Compares versions before it reads `data`, which names modules that may have moved."""
    if made_by != (own := version("pokerlab")):
        other = f"pokerlab {made_by}" if isinstance(made_by, str) else "pokerlab 1"
        raise InputError(
            f"This model was pickled by {other}, and this is another version, {own}. Load it "
            "there, or make it again from its settings and its rng."
        )
    return pickle.loads(data)
