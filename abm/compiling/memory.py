"""Lets an object's methods be compiled as they stand, with a record in the place of `self`.

The record has a field for each attribute that is a number, a bool, a tuple of numbers or a numpy
array. A method that touches any other attribute does not compile.
"""

import dataclasses
import enum
import hashlib
import types as python_types
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, models, overload_attribute, register_model
from numba.np.arrayobj import populate_array

from pokerlab.abm.compiling.doubts import NeedsPython
from pokerlab.abm.compiling.functions import CHECKED, by_position
from pokerlab.abm.compiling.jit import share_method
from pokerlab.abm.compiling.tuple_views import TupleView, emit_view
from pokerlab.abm.values.arrays import Records

_MOST_BYTES = 2**20  # in one array

State = Mapping[str, Any]  # an object's attributes

_SCALARS = {bool: np.bool_, int: np.int64, float: np.float64}
_SCALARS |= {each: each for each in _SCALARS.values()}


class Widen(Exception):
    """Is raised when a method stores a float in an int's field.

    Its argument is the field's name.
    """


class Misfit(Exception):
    """Is raised when an attribute no longer has the type or the shape that was compiled."""


@dataclasses.dataclass(frozen=True)
class Constant:
    """An array that all the objects share, such as a global table. It is compiled in."""

    name: str
    digest: int
    array: Any = dataclasses.field(compare=False)


class Layout(NamedTuple):
    """Where an object's attributes lie in a record."""

    dtype: np.dtype[np.void]
    tuples: frozenset[str]  # the fields that are tuples, and so never change
    constants: tuple[Constant, ...]

    @classmethod
    def of(cls, state: State, of_another: State) -> "Layout":
        constants = tuple(
            Constant(name, hash((value.shape, value.dtype, value.tobytes())), value)
            for name, value in state.items()
            if value is of_another.get(name) and isinstance(value, np.ndarray)
        )
        state = {k: v for k, v in state.items() if k not in (each.name for each in constants)}
        # The first field pads a memory to whole words.
        fields: list[tuple[str, Any, tuple[int, ...]]] = [(" ", np.int64, ())]
        for name, value in sorted(state.items()):
            if type(value) in _SCALARS and not (type(value) is int and abs(value) >= 2**63):
                fields.append((name, _SCALARS[type(value)], ()))
            elif _is_table(value, state) or _is_tuple(value):
                fields.append((name, np.asarray(value).dtype, np.shape(value)))
        tuples = frozenset(name for name, value in state.items() if _is_tuple(value))
        return cls(np.dtype(fields, align=True), tuples, constants)

    def widened(self, name: str) -> "Layout":
        fields = [(n, np.float64 if n == name else self.dtype[n]) for n in self.dtype.names or ()]
        return self._replace(dtype=np.dtype(fields, align=True))

    @property
    def names(self) -> tuple[str, ...]:
        return (self.dtype.names or ())[1:]

    def pack(self, objects: Sequence[object]) -> Records:
        for constant in self.constants:
            found = {id(each): each for each in (getattr(o, constant.name, None) for o in objects)}
            if not all(np.array_equal(each, constant.array) for each in found.values()):  # type: ignore[arg-type]
                raise Misfit(f"self.{constant.name} is no longer one table for all")
        records, arrays = np.zeros(len(objects), self.dtype), list[Any]()
        for name in self.names:
            values = [getattr(each, name, None) for each in objects]
            if not self._can_hold(name, values):
                raise Misfit(f"self.{name} has changed its type or its shape")
            records[name] = values
            arrays += values if isinstance(values[0], np.ndarray) else []
        if len({id(each if each.base is None else each.base) for each in arrays}) < len(arrays):
            raise Misfit("one array on self has come to have two names, or two owners")
        return records

    def _can_hold(self, name: str, values: list[Any]) -> bool:
        field, found = self.dtype[name], set(map(type, values))
        if not field.ndim:
            fits = all(np.can_cast(_SCALARS.get(each, np.object_), field) for each in found)
            return fits and (int not in found or -(2**63) <= min(values) <= max(values) < 2**63)
        forms = {(each.dtype, each.shape) for each in map(np.asarray, values)}
        return found == {tuple if name in self.tuples else np.ndarray} and forms == {field.subdtype}

    def unpack(self, records: Records, objects: Sequence[object]) -> None:
        for name in set(self.names) - self.tuples:
            field = records[name]
            values = field if field.ndim > 1 else field.tolist()
            for each, value in zip(objects, values, strict=True):
                if field.ndim > 1:  # In place, because a list or a reporter may hold the array too.
                    getattr(each, name)[...] = value
                elif name in vars(each) or value != getattr(each, name):  # or the class's own stays
                    vars(each)[name] = value


def _is_table(value: object, state: State) -> bool:
    """Whether it is an array that a record can hold: one that shares no items with another."""
    if type(value) is not np.ndarray or value.dtype.kind not in "biuf" or not value.ndim:
        return False
    if value.nbytes > _MOST_BYTES or not value.flags.writeable:
        return False
    arrays = [each for each in state.values() if isinstance(each, np.ndarray)]
    return sum(np.may_share_memory(value, each) for each in arrays) == 1


def _is_tuple(value: Any) -> bool:
    return type(value) is tuple and bool(value) and {*map(type, value)} <= {int, float}


class Memory(types.Type):  # type: ignore[misc]
    """numba's type for `self`: the address of a record. Each class has a subclass of this."""

    def __init__(self, owner: type, layout: Layout, attributes: Mapping[str, type]) -> None:
        self.layout, self.others = layout, attributes
        digest = hashlib.sha256(repr((layout.dtype, sorted(layout.tuples))).encode()).hexdigest()
        super().__init__(f"{owner.__name__}_{digest[:12]}")

    def type_of(self, name: str) -> Any:
        field = self.layout.dtype[name]
        item = numba.from_dtype(field.base)
        if name in self.layout.tuples:
            return TupleView(item)
        return types.Array(item, field.ndim, "C") if field.ndim else item

    def check_write(self, name: str, value: Any, place: str) -> None:
        """Refuses to compile `self.name = value` unless the field can hold what Python would."""
        field, value = self.type_of(name), types.unliteral(value)
        if isinstance(field, types.Integer) and isinstance(value, types.Float):
            raise Widen(name)
        if isinstance(field, TupleView):
            raise NeedsPython(f"{place}: self.{name} is a tuple that changes. Use a numpy array")
        if isinstance(field, types.Array):
            raise NeedsPython(
                f"{place}: self.{name} is given another array. Write self.{name}[:] = to fill it"
            )
        numbers = types.Number | types.IntEnumMember
        if not isinstance(value, types.Boolean if field is numba.boolean else numbers):
            raise NeedsPython(f"{place}: self.{name} gets a value of another type")


def memory_type(
    owner: type, layout: Layout, attributes: Mapping[str, type], members: State
) -> Memory:
    """Returns numba's type for `self` in the class `owner`.

    `attributes` has the type of each attribute of an object, and `members` what the class defines.
    """
    type_ = type("Memory", (Memory,), {})
    register_model(type_)(models.OpaqueModel)
    for constant in layout.constants:
        _share_attribute(type_, constant.name, _returning(constant.array))
    for name, member in members.items():
        if name in attributes:
            continue
        if isinstance(member, python_types.FunctionType):
            share_method(type_, name, by_position(member), CHECKED)
        elif isinstance(member, staticmethod):
            share_method(type_, name, _without_self(member.__func__), CHECKED)
        elif isinstance(member, property) and member.fget:
            _share_attribute(type_, name, member.fget)
        elif isinstance(member, np.ndarray | tuple | str | enum.Enum):
            _share_attribute(type_, name, _returning(member))
    others = {name: type(member) for name, member in members.items()} | dict(attributes)
    result: Memory = type_(owner, layout, others)
    return result


def _returning(value: object) -> Any:
    return lambda self: value


def _without_self(function: Any) -> Any:
    return lambda self, *arguments: function(*arguments)


def _share_attribute(type_: type, name: str, getter: Any) -> None:
    overload_attribute(type_, name, strict=False, jit_options=CHECKED)(lambda self: getter)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Memory

    def generic_resolve(self, memory: Memory, name: str) -> Any:
        if name in memory.layout.names:
            return memory.type_of(name)
        if name in ("model", "game"):
            what = "can be read only by Python"
        elif name in memory.others:
            found = memory.others[name]
            what = f"is a {found.__name__}, and not a number, a bool or a numpy array"
            if found is np.ndarray:
                what = "should be a writable array of numbers, up to 1 MB, and no part of another"
        elif name in ("random", "rng"):
            what = "cannot be compiled. The rng that act is given can"
        else:
            what = "is not one of the numbers that __init__ sets"
        raise numba.TypingError(f"self.{name} {what}")


def _address(context: Any, builder: Any, memory: Memory, record: Any, name: str) -> Any:
    fields: Any = memory.layout.dtype.fields
    field, offset = fields[name][:2]
    place = builder.gep(builder.bitcast(record, cgutils.voidptr_t), [cgutils.intp_t(offset)])
    return builder.bitcast(place, context.get_data_type(numba.from_dtype(field.base)).as_pointer())


@lower_getattr_generic(Memory)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, memory: Memory, record: Any, name: str) -> Any:
    type_, field = memory.type_of(name), memory.layout.dtype[name]
    address = _address(context, builder, memory, record, name)
    if isinstance(type_, TupleView):
        return emit_view(context, builder, type_, address, cgutils.intp_t(field.shape[0]))
    if not isinstance(type_, types.Array):
        return context.unpack_value(builder, type_, address)
    example = np.empty(field.shape, field.base)
    shape, strides = ([*map(cgutils.intp_t, each)] for each in (example.shape, example.strides))
    array = context.make_array(type_)(context, builder)
    populate_array(array, address, shape, strides, example.itemsize, meminfo=None)
    return array._getvalue()


@lower_setattr_generic(Memory)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (memory, type_), (record, value) = signature.args, args
    if not isinstance(type_, types.Array):  # An array comes here from `+=`, which has changed it.
        context.pack_value(builder, type_, value, _address(context, builder, memory, record, name))
