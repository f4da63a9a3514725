"""Plays a model step by step on a thread of its own, as the page's buttons order."""

import queue
from collections.abc import Callable
from typing import Protocol, TypeVar

from pokerlab.abm.engine import checkpoint
from pokerlab.dashboards.state.jobs import Job, Notify

T = TypeVar("T")
S = TypeVar("S", covariant=True)


class Playable(Protocol[S]):
    """Says what a `Playback` needs of a model."""

    @property
    def is_over(self) -> bool: ...

    def advance(self, order: str) -> bool:
        """Takes a step towards `order`, and says whether that has fulfilled it."""

    def snapshot(self) -> S: ...


PLAY, PAUSE, FINISH = "play", "pause", "finish"


class Playback(Job[T]):
    """Steps a model on orders. Only its own thread touches a model that is moving.

    A new order takes over when the present step is complete, since a step that was cut short
    cannot be taken up again. `cancel` does cut it short.
    """

    def __init__(self, make: Callable[[], Playable[T]], notify: Notify, speed: float) -> None:
        self.speed = speed  # steps a second, while it plays
        self.order = PAUSE  # the latest that was given
        self._orders: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._given = self._fulfilled = 0
        self._make = make
        super().__init__(lambda _: self._serve(), notify)

    @property
    def busy(self) -> bool:
        return self.running and self._fulfilled < self._given

    def ask(self, order: str) -> None:
        self.order, self._given = order, self._given + 1
        self._orders.put(order)

    def cancel(self) -> None:
        super().cancel()
        self.ask(PAUSE)

    def _serve(self) -> T:
        model = self._make()
        self.show(latest := model.snapshot())
        order: str | None = None
        while not model.is_over:
            order = order or self._orders.get()
            checkpoint()
            fulfilled = order == PAUSE or model.advance(order)
            if order != PAUSE:
                self.show(latest := model.snapshot())
            following = None
            if not (fulfilled or model.is_over):
                try:
                    following = self._orders.get(order == PLAY, 1 / self.speed)
                except queue.Empty:
                    continue
            self._fulfilled, order = self._fulfilled + 1, following
            self._notify()
        return latest
