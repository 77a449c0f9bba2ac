"""The gate beside its peers, on the lab. `make bench BENCH=--help` has the options."""
