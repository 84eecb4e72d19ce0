"""Equations, and the engines that evolve them. Nothing here knows of wells."""
