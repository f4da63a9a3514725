"""The parts that views are made of: controls, markup, charts and the bracket."""
