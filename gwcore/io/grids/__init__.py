"""GRACE and weather grids as they are downloaded, reduced to monthly series by district."""
