"""The attributes of a Mesa agent that its model owns. Writing one takes effect, or raises."""

from typing import Any, Generic, TypeVar

T = TypeVar("T")


class ModelOwned(Generic[T]):
    """An attribute that is set when the agent is made, and after that only by `set_owned`."""

    def __init__(self, advice: str, default: T | None = None) -> None:
        self._advice, self._default = advice, default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, agent: object, owner: type | None = None) -> T:
        value: Any = self if agent is None else agent.__dict__.get(self.name, self._default)
        if value is None:
            raise AttributeError(f"This {type(agent).__name__} has no {self.name} yet.")
        return value  # type: ignore[no-any-return]

    def __set__(self, agent: Any, value: object) -> None:
        values = agent.__dict__
        if values.get(self.name, self._default) is None or not self._is_owned(agent):
            values[self.name] = value
        else:
            self._rewrite(agent, value)

    def _is_owned(self, agent: Any) -> bool:
        """Says whether a model of pokerlab's owns the attribute. In any other it is the user's."""
        is_stand_in = not getattr(agent, "_in_model", True)
        return is_stand_in or hasattr(getattr(agent, "model", None), "_assign")

    def _rewrite(self, agent: Any, value: object) -> None:
        raise AttributeError(f"A player's {self.name} cannot be written. {self._advice}")


class Assigned(ModelOwned[T]):
    """An attribute whose new value the agent's model carries out as a transition."""

    def _rewrite(self, agent: Any, value: object) -> None:
        if not hasattr(getattr(agent, "model", None), "_assign"):
            super()._rewrite(agent, value)
        agent.model._assign(agent, value)


class Bankroll:
    """A player's money, which its season stores. In other models it is a plain attribute."""

    def __get__(self, agent: Any, owner: type | None = None) -> float:
        if agent is not None and (season := self._season(agent)):
            return float(season._bankroll_of(agent))
        if agent is None or "bankroll" not in agent.__dict__:
            raise AttributeError("Only the players of a Season have a bankroll.")
        return agent.__dict__["bankroll"]  # type: ignore[no-any-return]

    def __set__(self, agent: Any, value: object) -> None:
        if season := self._season(agent):
            season._set_bankroll(agent, value)
        else:
            agent.__dict__["bankroll"] = value

    def _season(self, agent: Any) -> Any:
        model = agent.__dict__.get("model")
        return model if hasattr(model, "_bankroll_of") else None


def set_owned(agent: object, **values: object) -> None:
    """Writes an agent's attributes for its model, past the checks that refuse a user's writes."""
    agent.__dict__.update(values)
