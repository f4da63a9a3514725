"""A model as bytes. Users' code goes inside, so another process needs no file and no notebook."""

import io
import pickle

import cloudpickle

from pokerlab.abm.values.errors import InputError

_FORMAT = 1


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
    return restored, (_FORMAT, file.getvalue())


def restored(format: int, data: bytes) -> object:
    if format != _FORMAT:
        raise InputError("This model was pickled by another version of pokerlab. Load it there.")
    return pickle.loads(data)
