"""All that leans on numba's internals, and the random stream. It knows no poker."""
