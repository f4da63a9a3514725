"""Our own findings, beyond the papers. `contents.py` lists them, and each has its template."""
