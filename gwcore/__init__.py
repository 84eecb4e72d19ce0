"""Groundwater forecasts, outlooks and district maps."""
