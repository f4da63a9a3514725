"""From a scenario file to its results: keys, sweeps and results folders."""
