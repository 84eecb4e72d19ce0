"""Reading users' files: tables, grids and boundaries."""
