"""The Solara app. It only shows: the computing stays in the other packages."""
