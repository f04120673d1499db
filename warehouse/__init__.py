"""A benchmark-history warehouse that tells persistent regressions from noise."""
