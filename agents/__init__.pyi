from .holdem.rational import rational

__all__ = ["rational"]
