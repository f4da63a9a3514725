"""What the dashboard shows, computed without it: work in the background, and its snapshots."""
