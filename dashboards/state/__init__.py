"""What the page knows: drafts of settings, jobs and snapshots. It needs no browser."""
