"""Figures and maps, shared by the pages and the briefing."""
