"""Numbers, times, units and names, as tools and people write them."""
