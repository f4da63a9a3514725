"""Pickles a model together with users' code, so that another process needs no file or notebook."""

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
    """Returns the model's pickle and pokerlab's version, in the form that `__reduce_ex__` needs."""
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.model = model
    pickler.dump(model)
    return restored, (version("pokerlab"), file.getvalue())


def restored(made_by: object, data: bytes) -> object:
    """Unpickles a model, unless another version made it, whose modules may have moved since."""
    if made_by != (own := version("pokerlab")):
        other = f"pokerlab {made_by}" if isinstance(made_by, str) else "pokerlab 1"
        raise InputError(
            f"This model was pickled by {other}, and this is another version, {own}. Load it "
            "there, or make it again from its settings and its rng."
        )
    return pickle.loads(data)
