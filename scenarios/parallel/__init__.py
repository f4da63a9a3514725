"""Runs tasks on threads, processes or a Dask cluster, and tells how far they have come."""
