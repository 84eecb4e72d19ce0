"""The synthetic study that the app opens on."""
