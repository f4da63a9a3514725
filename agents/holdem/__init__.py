"""Who plays hold'em: each module holds the agent of the same name."""
