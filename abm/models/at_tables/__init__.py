"""What the cash game and the multi-table tournament share."""
