"""Who plays World's Simplest Poker: each module holds the agent of the same name."""
