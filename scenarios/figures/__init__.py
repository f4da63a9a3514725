"""Functions that return matplotlib figures, for the report and the dashboard alike."""
