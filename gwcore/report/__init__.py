"""What leaves the app: the briefing and the exports."""
