"""One well: its inputs, model, bands, outlook and status."""
