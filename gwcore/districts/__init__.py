"""District estimates from wells, GRACE and weather."""
